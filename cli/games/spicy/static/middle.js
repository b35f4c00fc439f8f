// The middle of a Spicy table: the pile, the stack, and a challenge with its reveal.

import { picture } from "/static/art.js";
import { cardBack } from "/static/cards.js";
import { h } from "/static/dom.js";
import { word } from "/static/page.js";
import { cardChip, claimedCard, spicyCard } from "./cards.js";

const [BACKS, CHIPS] = [4, 4]; // how much of the stack is drawn

/** @param {number} count @param {string} label */
export function drawCups(count, label) {
  const cups = Array.from({ length: count }, () => picture("trophy"));
  return count > 0 && h("span.cups", { key: `cups ${count}`, role: "img", "aria-label": label }, cups);
}

/** @param {TableView} table @param {SpicyData} data @param {number} claimRows of declarations on offer */
export function drawMiddle(table, { pile, middle, variants }, claimRows) {
  const props = { key: middle.kind, class: claimRows > 0 && "declaring", vars: { "claim-rows": claimRows } };
  if (middle.kind === "duel") return h("div.middle.duel", props, drawDuel(table, middle));
  return h(
    "div.middle",
    props,
    h(
      "div.pile",
      { class: pile.low && "low" },
      drawCups(pile.cups, pile.trophies),
      cardBack(),
      h("p", {}, h("b", {}, pile.count), " ", pile.label),
    ),
    middle.kind === "stack"
      ? drawStack(table, middle)
      : h("div.spot", {}, h("p.caption", {}, middle.caption), h("div.cards", {}, h("span.card.vacant"))),
    middle.kind === "empty" && middle.notes.length > 0 && claimRows === 0
      ? h("p.notes", { key: "notes" }, middle.notes.join("\n"))
      : h("p.variants", { key: "variants" }, variants.join(" + ")),
  );
}

/** @param {TableView} table @param {Seat} seat */
function drawName(table, seat) {
  return h("bdi.speaker", { class: `seat-${seat}` }, table.seats[seat].name);
}

/** @param {TableView} table @param {SpicyStack} stack */
function drawStack(table, { play, seat, caption, declared, depth, stake, below, alarm, really, slipped, recalled }) {
  const backs = Array.from({ length: Math.min(depth - 1, BACKS) }, cardBack);
  // A card flies in from its player's seat, or up from our own hand.
  const from = { x: (seat + 0.5) / table.seats.length - 0.5, y: seat === table.you ? 1 : -1 };
  return [
    h(
      "div.spot",
      { "data-play": play },
      h("p.caption", { key: play }, drawName(table, seat), " ", h("span", {}, caption)),
      h(
        "div.cards",
        {},
        backs,
        h("div.landing", { key: play, vars: from }, claimedCard(declared)),
        alarm && h("b.stamp.alarm", { key: alarm }, alarm),
      ),
      h("p.under", {}, really || stake, slipped && h("small", {}, slipped)),
    ),
    h("div.said", { key: "said" }, below.slice(-CHIPS).reverse().map(cardChip)),
    recalled &&
      h(
        "p.recalled",
        { key: `${recalled.verdict} ${recalled.winner} ${recalled.gain}` },
        h("b", {}, recalled.verdict),
        recalled.card ? ` ${word(recalled.card)} · ` : " ",
        drawGain(table, recalled),
      ),
  ];
}

/** @param {TableView} table @param {SpicyDuel} duel */
function drawDuel(table, { play, seat, caption, declared, shown }) {
  return h(
    "div.spot",
    { key: play, class: shown && (shown.caught ? "caught" : "cleared") },
    h("p.caption.shout", {}, drawName(table, seat), " ", h("b", {}, caption)),
    h(
      "div.pair",
      {},
      claimedCard(declared),
      h("span.versus", {}, shown ? picture(shown.caught ? "close" : "check") : "?"),
      h("div.turning", { class: shown ? "turned" : "trembling" }, cardBack(), shown && spicyCard(shown.card)),
    ),
    h(
      "p.outcome",
      {},
      shown && [
        h("b.stamp", {}, shown.verdict),
        h("span", {}, shown.reason && `${shown.reason} `, drawGain(table, shown)),
      ],
    ),
  );
}

/** @param {TableView} table @param {SpicyShown} shown */
function drawGain(table, { winner, gain }) {
  return [drawName(table, winner), ` ${gain}`];
}
