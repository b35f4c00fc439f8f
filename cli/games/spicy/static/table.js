// Playing Spicy: pick a card, say what it is, and challenge at any moment. cli/games/spicy/web.py makes the data.

import { picture } from "/static/art.js";
import { drawHeld } from "/static/cards.js";
import { h } from "/static/dom.js";
import { moveButton, sendMove, showing } from "/static/moves.js";
import { redrawing, word } from "/static/page.js";
import { cardChip, spicyCard } from "./cards.js";
import { drawCups, drawMiddle } from "./middle.js";

/**
 * What is chosen and not yet sent. `places` are in the hand: the card to lay, and any that go under it.
 * @type {{places: number[], claim: string, slipping: boolean} | null}
 */
let chosen = null;
let facing = ""; // the hand and the stack for which it was chosen
let lastCard = "";
let lastHint = "";
/** The choice that the hint set up. @type {object | null} */
let suggested = null;

/** @param {TableView} table @returns {GameParts} */
export function drawParts(table) {
  const data = /** @type {SpicyData} */ (table.data);
  follow(table, data);
  const claim = data.claims.find((each) => each.claim === chosen?.claim);
  const hasChoice = Boolean(claim) && data.claims.length > 1;
  return {
    standing: (seat) => drawStanding(data.seats[seat]),
    card: spicyCard,
    middle: drawMiddle(table, data, hasChoice ? Math.ceil(data.claims.length / columnsFor(data.claims)) : 0),
    prompt: claim ? describeChoice(data, claim) : data.prompt,
    departs: Boolean(claim) && chosen !== suggested,
    hand: table.you !== null && [drawHand(data, claim), hasChoice && drawClaims(data)],
    moves: claim ? drawLaying(data, claim) : drawPlainMoves(data),
  };
}

/** Drops a choice that no longer stands, and sets up the move of a new hint. @param {TableView} table @param {SpicyData} data */
function follow(table, { middle, hand, claims, subject, hint }) {
  const card = middle.kind === "stack" ? `${table.id} ${middle.play}` : "";
  showing(subject, middle.kind === "stack" && card !== lastCard && middle.seat !== table.you);
  if (facing !== `${card} ${hand}`) chosen = null;
  [lastCard, facing] = [card, `${card} ${hand}`];
  if (hint && hint.move !== lastHint && claims.length > 0) {
    /** @type {number[]} */
    const places = [];
    for (const each of hint.cards) places.push(hand.findIndex((held, at) => held === each && !places.includes(at)));
    chosen = places.length > 0 ? { places, claim: hint.claim, slipping: places.length > 1 } : null;
    suggested = chosen;
  }
  lastHint = hint?.move ?? "";
}

/** @param {SpicyData["seats"][0]} seat */
function drawStanding({ cards, holds, points, cups, trophies, deed }) {
  return [
    h("b.points", { key: points }, points),
    h("span.holds", { class: cards <= 1 && "few", role: "img", "aria-label": holds }, picture("cards"), cards),
    drawCups(cups, trophies),
    deed && h("span.deed", { key: "deed" }, deed),
  ];
}

/** @param {SpicyData} data @param {SpicyClaim | undefined} claim */
function drawHand({ hand, claims }, claim) {
  const cards = hand.map((card, place) => {
    const isTrue = claims.some((each) => each.lies[place] === 0);
    const order = claim && chosen ? chosen.places.indexOf(place) : -1;
    const props = {
      key: `${card} ${place - hand.indexOf(card)}`,
      type: "button",
      class: order > 0 && "slipped",
      "data-card": card,
      "aria-label": isTrue ? word("needsNoLie", { card: word(card) }) : word(card),
      "aria-pressed": order >= 0,
      "aria-disabled": claims.length === 0,
      onclick: redrawing(() => pick(place, claims, claim)),
    };
    return h("button.held", props, spicyCard(card), isTrue && h("span.true", { key: "true" }, picture("check")));
  });
  return drawHeld(cards);
}

/** @param {number} place @param {SpicyClaim[]} claims @param {SpicyClaim | undefined} claim */
function pick(place, claims, claim) {
  if (claims.length === 0 || (claim && chosen?.places[0] === place)) {
    chosen = null;
  } else if (claim?.under && chosen?.slipping) {
    const [first, ...under] = chosen.places;
    const slipped = under.includes(place) ? under.filter((each) => each !== place) : [...under, place];
    chosen = { ...chosen, places: [first, ...slipped.slice(-claim.under)] };
  } else {
    // The claim starts as near to the truth as it can.
    const nearest = claims.reduce((best, each) => (each.lies[place] < best.lies[place] ? each : best));
    chosen = { places: [place], claim: nearest.claim, slipping: false };
  }
}

/** The nine that open a stack stand in a square. @param {SpicyClaim[]} claims */
function columnsFor(claims) {
  const spices = new Set(claims.map(({ declared }) => declared.split("-")[1]));
  if (claims.length === 9 && spices.size === 3) return 3;
  return claims.length > 10 ? Math.ceil(claims.length / 2) : claims.length;
}

/** @param {SpicyData} data */
function drawClaims({ claims }) {
  const [place] = chosen?.places ?? [];
  const options = claims.map(({ claim, declared, lies }) => {
    const onclick = redrawing(() => {
      chosen = { places: [place], claim, slipping: false };
    });
    return h(
      "button",
      { key: claim, type: "button", "data-claim": claim, "aria-pressed": claim === chosen?.claim, onclick },
      cardChip(declared),
      claim !== declared && h("small", {}, word(claim)),
      lies[place] === 0 && h("span.true", { key: "true" }, picture("check")),
    );
  });
  const vars = { wide: columnsFor(claims), narrow: Math.max(Math.ceil(claims.length / 3), 2) };
  return h("div.claims", { key: "claims", role: "group", "aria-label": word("declare"), vars }, options);
}

/** @param {SpicyData} data @param {SpicyClaim} claim */
function describeChoice({ hand, risks: sentences }, { declared, risks }) {
  const [card, ...under] = (chosen?.places ?? []).map((place) => hand[place]);
  if (under.length > 0) return word("slipped", { cards: under.map((each) => word(each)).join(", ") });
  if (chosen?.slipping) return word("maySlip");
  return `${word("lay", { card: word(card), declared: word(declared) })} ${sentences[risks[hand.indexOf(card)]]}`;
}

/** @param {SpicyData} data @param {SpicyClaim} claim */
function drawLaying({ hand }, { claim, declared, under }) {
  const cards = (chosen?.places ?? []).map((place) => hand[place]);
  const back = redrawing(() => {
    chosen = null;
  });
  const slip = redrawing(() => chosen && Object.assign(chosen, { slipping: true }));
  const lay = (/** @type {MouseEvent} */ event) => sendMove(event, { cards, claim });
  return [
    moveButton("back", word("back"), back),
    under > 0 && hand.length > 1 && !chosen?.slipping && moveButton("slip", word("slip"), slip),
    moveButton("lay", word("sayIt", { declared: word(declared) }), lay, "primary"),
  ];
}

/** @param {SpicyData} data */
function drawPlainMoves({ moves, hint }) {
  return moves.map(({ value, label, tone }) =>
    moveButton(value, label, (event) => sendMove(event, value), value === hint?.move ? `${tone} advised` : tone),
  );
}
