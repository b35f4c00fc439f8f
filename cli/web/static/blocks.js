// The pieces of which the server builds every screen but the table.

import { picture } from "./art.js";
import { drawChart } from "./chart.js";
import { drawLine } from "./chat.js";
import { act, drawAvatar, drawButton } from "./controls.js";
import { h } from "./dom.js";

const SEGMENTED = { options: 5, letters: 30 }; // the most that fit side by side on a phone

/** @typedef {Event & {target: HTMLInputElement}} InputChange */

/** @param {Block[]} blocks @returns {Child[]} */
export function drawBlocks(blocks) {
  return blocks.map((block) => /** @type {(block: Block) => Child} */ (DRAW[block.kind])(block));
}

/** @type {{[Kind in keyof Blocks]: (block: Blocks[Kind]) => Child}} */
const DRAW = {
  text: ({ text, tone }) =>
    tone === "pre" ? h("pre", { tabindex: 0 }, text) : h("p.text", { key: tone, class: tone }, text),

  story: ({ parts }) => h("p.text", { key: "story" }, drawLine({ parts, kind: "event" })),

  group: ({ title, blocks, folded }) =>
    folded
      ? h("details.group", { key: title }, h("summary", {}, title, picture("down")), h("div", {}, drawBlocks(blocks)))
      : h("section.group", { key: title }, title && h("h2", {}, title), h("div", {}, drawBlocks(blocks))),

  buttons: ({ buttons, big }) => h("div", { key: "buttons", class: big ? "big" : "buttons" }, buttons.map(drawButton)),

  rows: ({ rows }) => h("ul.rows", {}, rows.map(drawRow)),

  choice: (block) => {
    const letters = block.options.map((option) => option.label).join("").length;
    const fits = block.options.length <= SEGMENTED.options && letters <= SEGMENTED.letters;
    return h(
      "div.control",
      { key: block.act, "data-act": block.act },
      fits ? drawSegments(block) : drawSelect(block),
      block.help && h("small", {}, block.help),
    );
  },

  field: ({ name, label, value, limit, help, submit }) => {
    const input = h("input", {
      type: "text",
      name,
      maxlength: limit,
      autocomplete: "off",
      autocapitalize: name === "name" ? "words" : "none",
      spellcheck: "false",
      made: (/** @type {HTMLInputElement} */ field) => Object.assign(field, { value }),
      onkeydown: (/** @type {KeyboardEvent} */ event) => {
        if (event.key === "Enter" && !event.isComposing && submit) act(event, submit);
      },
    });
    return h("div.control", { key: name }, h("label", {}, h("span", {}, label), input), help && h("small", {}, help));
  },

  slider: ({ label, act: name, value, min, max }) => {
    const onchange = (/** @type {InputChange} */ event) => act(event, name, event.target.valueAsNumber);
    const input = h("input", { type: "range", min, max, value, onchange });
    return h("div.control", { key: name }, h("label", {}, h("span", {}, label), input));
  },

  meter: ({ label, value }) => h("div.control", { key: "meter" }, h("span", {}, label), drawMeter(label, value)),

  qr: ({ label, size, path }) =>
    h(
      "svg.qr",
      { key: "qr", viewBox: `0 0 ${size} ${size}`, role: "img", "aria-label": label },
      h("path", { d: path }),
    ),

  chart: drawChart,

  file: ({ label }) => h("label.drop", {}, picture("plus"), h("span", {}, label), h("input.unseen", { type: "file" })),
};

/** @param {string} label @param {number | null} value from 0 to 1, or null for a wait of unknown length */
export function drawMeter(label, value) {
  const now = value === null ? null : Math.round(100 * value);
  const props = { role: "progressbar", "aria-label": label, "aria-valuenow": now, vars: { done: value ?? 0.3 } };
  return h("div.meter", { ...props, class: value === null && "endless" });
}

/** @param {Row} row */
function drawRow({ title, detail, value, seat, buttons }) {
  return h(
    "li",
    {},
    seat !== null && drawAvatar(title, seat),
    h("div.about", {}, h("bdi", {}, title), detail && h("small", {}, detail)),
    value && h("span.value", { key: "value" }, value),
    buttons.length > 0 && h("div.buttons", { key: "buttons" }, buttons.map(drawButton)),
  );
}

/** @param {Blocks["choice"]} block */
function drawSegments({ label, act: name, value, options }) {
  const segments = options.map((option) => {
    const onclick = (/** @type {Event} */ event) => act(event, name, option.value);
    return h("button", { type: "button", "aria-pressed": option.value === value, onclick }, option.label);
  });
  return [h("span", {}, label), h("div.segments", { role: "group", "aria-label": label }, segments)];
}

/** @param {Blocks["choice"]} block */
function drawSelect({ label, act: name, value, options }) {
  const onchange = (/** @type {InputChange} */ event) => act(event, name, event.target.value);
  const list = options.map((option) => h("option", { key: option.value, value: option.value }, option.label));
  return h("label", {}, h("span", {}, label), h("select", { value, onchange }, list));
}
