// The back of a card, and playing cards, which are named as in "QS" and "10H". A suit has both a sign and a colour.

import { lettering, picture } from "./art.js";
import { h } from "./dom.js";
import { word } from "./page.js";

const PLAYING_CARD = /\b((?:10|[2-9AJQK])[SHDC])\b/;
const [IN_ONE_ROW, MOST_IN_A_ROW] = [9, 15]; // on a phone

export function cardBack() {
  return h("span.card.back", {}, picture("flame"));
}

/** @param {string} card */
export function isPlayingCard(card) {
  return card.match(PLAYING_CARD)?.[0] === card;
}

/** The top left corner says it all, since the next card may cover the rest. @param {string} card */
export function playingCard(card) {
  const [rank, suit] = [card.slice(0, -1), card.slice(-1)];
  return h(
    "span.card.playing",
    { key: card, class: `suit-${suit}`, role: "img", "aria-label": word(card) },
    h("span.corner", {}, lettering("b", rank), picture(suit)),
    h("span.face", { class: "JQK".includes(rank) && "court" }, "JQK".includes(rank) && picture(rank), picture(suit)),
  );
}

/** Cards overlap as far as they must, in rows of equal length. @param {Child[]} cards */
export function drawHeld(cards) {
  const perRow = (/** @type {number} */ rows) => Math.max(Math.ceil(cards.length / rows), 2);
  const vars = {
    narrow: perRow(cards.length <= IN_ONE_ROW ? 1 : Math.max(Math.ceil(cards.length / MOST_IN_A_ROW), 2)),
    wide: perRow(Math.max(Math.ceil(cards.length / (2 * IN_ONE_ROW)), 1)),
  };
  return h("div.hand", { key: "hand", role: "group", "aria-label": word("hand"), vars }, cards);
}

/** A sentence, with its cards in words. @param {string} sentence */
export function withCardNames(sentence) {
  return sentence.replace(new RegExp(PLAYING_CARD, "g"), (card) => word(card));
}

/** A sentence, with signs for the suits of the cards that it names. @param {string} sentence */
export function withSuits(sentence) {
  return sentence.split(PLAYING_CARD).map((piece, place) => {
    if (place % 2 === 0) return piece;
    const props = { class: `suit-${piece.at(-1)}`, role: "img", "aria-label": word(piece) };
    return h("span.named", props, piece.slice(0, -1), picture(piece.slice(-1)));
  });
}
