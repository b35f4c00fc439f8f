// The log and the chat.

import { picture } from "./art.js";
import { act, drawButton, iconButton } from "./controls.js";
import { h } from "./dom.js";
import { withSuits } from "./ginny_o_tiles.js";
import { word } from "./page.js";

// It outlives the field, so that a line carries on when the game begins or ends.
let typed = "";

/** @param {Line} line */
export function drawLine({ parts, kind }) {
  return parts.map(([text, seat]) => {
    if (seat !== null) return h("bdi.name", { class: `seat-${seat}` }, text);
    return kind === "event" || kind === "minor" ? withSuits(text) : text;
  });
}

/** @param {Line[]} lines */
export function drawLines(lines) {
  return lines.map((line) => h("li", { class: `line-${line.kind}` }, drawLine(line)));
}

/**
 * @param {Line[]} lines
 * @param {Chat | null} chat
 * @param {() => void} afterRemark
 */
export function drawChat(lines, chat, afterRemark) {
  return h(
    "div.chat",
    {},
    h(
      "div.scroll",
      { tabindex: 0, role: "group", "aria-label": word("log") },
      lines.length > 0 ? h("ol.lines", {}, drawLines(lines)) : picture("chat"),
    ),
    chat && h("div.quick", { onclick: afterRemark }, chat.quick.map(drawButton)),
    chat && drawForm(chat),
  );
}

/** @param {Chat} chat */
function drawForm({ label, limit, send }) {
  /** @param {Event} event */
  function submit(event) {
    event.preventDefault();
    if (typed.trim()) act(event, send.act);
    typed = "";
    /** @type {HTMLFormElement} */ (event.currentTarget).reset();
  }

  const field = {
    type: "text",
    name: "chat",
    maxlength: limit,
    placeholder: label,
    autocomplete: "off",
    enterkeyhint: "send",
    "aria-label": label,
    made: (/** @type {HTMLInputElement} */ input) => Object.assign(input, { value: typed }),
    oninput: (/** @type {{target: HTMLInputElement}} */ event) => {
      typed = event.target.value;
    },
  };
  return h(
    "form",
    { onsubmit: submit },
    h("input", field),
    iconButton("next", send.label, () => {}, { type: "submit" }),
  );
}
