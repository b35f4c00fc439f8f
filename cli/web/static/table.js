// What the tables of all games share: the seats, the prompt and the clock, around the game's own parts.

import { cardBack, withSuits } from "./cards.js";
import { drawLine } from "./chat.js";
import { drawAvatar, drawMeter } from "./controls.js";
import { drawCountdown } from "./countdown.js";
import { h } from "./dom.js";
import { word } from "./page.js";
import { drawAllShown, drawTurning } from "./shown.js";
import { skinOf } from "./skins.js";

/** What lies in the middle of a table, by itself. @param {TableView} table */
export function drawBoard(table) {
  const parts = skinOf(table.skin)?.(table);
  return h("div.table.only-board", { key: "board", class: table.game }, h("div.felt", {}, parts?.middle));
}

/** @param {TableView} table */
export function drawShown(table) {
  const parts = skinOf(table.skin)?.(table);
  return h("div.blocks", { key: "shown", class: table.game }, parts && drawAllShown(table, parts));
}

/** Whatever comes and goes has a place of its own, so that nothing moves under a finger. @param {TableView} table */
export function drawTable(table) {
  const skin = skinOf(table.skin);
  const parts = skin && table.data ? skin(table) : null;
  const seats = table.seats.map((player, seat) => drawSeat(table, player, seat, parts));
  return h(
    "div.table",
    { key: table.game, class: [table.game, table.yours && "yours"], "data-step": table.step },
    h("ol.seats", { "aria-label": word("players"), vars: { seats: seats.length }, "data-seats": seats.length }, seats),
    h("div.felt", { key: "felt" }, parts ? parts.middle : drawShuffle(table)),
    h(
      "div.near",
      { key: "near" },
      table.has_clock && drawClock(table),
      table.trouble && !table.yours
        ? h("p.prompt.trouble", { key: "trouble", tabindex: 0 }, h("span", {}, table.trouble))
        : h("p.prompt", { key: "prompt", tabindex: -1 }, h("span", {}, drawPrompt(table, parts))),
      parts?.hand,
      table.plays && h("div.moves", { key: "moves" }, parts?.moves),
    ),
  );
}

/** @param {TableView} table @param {SeatView} player @param {Seat} seat @param {GameParts | null} parts */
function drawSeat({ you, plays, shown }, { name, note, said, turn, out, away }, seat, parts) {
  const isYou = plays && seat === you;
  const showing = shown.filter((each) => each.seat === seat && each.is_fresh).at(-1);
  return h(
    "li.seat",
    { class: [`seat-${seat}`, turn && "turn", (out || away) && "absent", isYou && "you"] },
    drawAvatar(name, seat),
    h("span.who", {}, h("bdi", {}, name), isYou && h("small", {}, word("you"))),
    turn && h("span.unseen", { key: "turn" }, word("toMove")),
    h("span.standing", { key: "standing" }, out ? word("out") : parts?.standing(seat)),
    note && !out && h("span.tag", { key: "note" }, note),
    showing && parts
      ? h("span.bubble", { key: showing.key }, drawTurning(showing.cards[0], parts))
      : said && h("span.bubble", { key: said }, drawAvatar(name, seat), h("bdi", {}, said)),
  );
}

/** @param {TableView} table @param {GameParts | null} parts */
function drawPrompt({ hint, yours, you, seats, status, log, shuffle }, parts) {
  if (shuffle) return h("span.muted", {}, status); // the log still ends with the game before
  const advice = parts?.prompt;
  if (hint && !parts?.departs) return [h("b.hinted", {}, word("hint")), " ", withSuits(hint)];
  if (advice) return [yours && you !== null && seats[you].turn && [h("b.call", {}, word("yourTurn")), " "], advice];
  const latest = log.filter((line) => line.kind === "event").at(-1) ?? log.at(-1);
  return [latest && h("span.event", {}, drawLine(latest)), " ", h("span.muted", {}, status)];
}

/** @param {TableView} table */
function drawClock({ choice, yours, step }) {
  const key = `${choice?.subject}`;
  let clock = null;
  if (choice?.window && !yours) clock = drawCountdown(key, word("window"), choice.window, choice.window_total);
  else if (choice?.time) clock = drawCountdown(`${key} ${step}`, word("time"), choice.time, choice.time);
  return h("div.clock", { key: "clock" }, clock);
}

/** @param {TableView} table */
function drawShuffle({ shuffle }) {
  return h(
    "div.shuffle",
    { key: "shuffle" },
    h("div.riffle", {}, [0, 1, 2, 3].map(cardBack)),
    h("h2", {}, word("shuffling")),
    drawMeter(word("shuffling"), shuffle?.done ?? null),
    h("p", {}, shuffle?.text),
    h("p.check-words", {}, shuffle?.words),
  );
}
