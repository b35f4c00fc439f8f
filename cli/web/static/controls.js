// Buttons and sheets, as every screen has them.

import { picture } from "./art.js";
import { h } from "./dom.js";
import { page } from "./page.js";

/** @type {WeakMap<Element, Element | null>} */
const openers = new WeakMap();

/**
 * Asks the server to do what a control stands for, with the text of the fields around it.
 * @param {Event} event
 * @param {string} name
 * @param {string | number} [value]
 */
export function act(event, name, value) {
  const layer = /** @type {Element} */ (event.currentTarget).closest("dialog, .chat, .screen");
  const inputs = /** @type {HTMLInputElement[]} */ ([...(layer?.querySelectorAll("input[type=text]") ?? [])]);
  const fields = Object.fromEntries(inputs.map((input) => [input.name, input.value]));
  page.send({ type: "act", act: name, value, fields });
}

/** @param {Button} button */
export function drawButton({ label, act: name, tone, note, enabled }) {
  const onclick = (/** @type {Event} */ event) => act(event, name);
  return h(
    "button.button",
    { key: name, type: "button", class: tone, disabled: !enabled, "data-act": name, onclick },
    h("span", {}, label),
    note && h("small", {}, note),
  );
}

/**
 * @param {string} icon
 * @param {string} label
 * @param {(event: Event) => unknown} onclick
 * @param {import("./dom.js").Props} props
 */
export function iconButton(icon, label, onclick, props = {}) {
  return h("button.icon", { type: "button", "aria-label": label, title: label, onclick, ...props }, picture(icon));
}

/**
 * A modal dialog, which rises from the foot of a phone. Esc, or a tap outside it, closes it too.
 * @param {{key: string, title: string, closeLabel: string, close: (event: Event) => unknown}} sheet
 * @param {Child[]} children
 */
export function drawSheet({ key, title, closeLabel, close }, ...children) {
  const props = {
    key,
    "aria-label": title,
    made: (/** @type {HTMLDialogElement} */ dialog) => queueMicrotask(() => dialog.isConnected && open(dialog)),
    onclose: close,
    onclick: (/** @type {Event} */ event) => event.target === event.currentTarget && close(event),
  };
  return h(
    "dialog.sheet",
    props,
    h("div.sheet-top", {}, h("h2", {}, title), iconButton("close", closeLabel, close)),
    h("div.sheet-body", { tabindex: 0 }, children),
  );
}

/** @param {HTMLDialogElement} dialog */
function open(dialog) {
  openers.set(dialog, document.activeElement);
  dialog.showModal();
}

/** What had the focus before the sheet around this element opened, if it is still there. @param {Element} element */
export function openerOf(element) {
  const opener = openers.get(element.closest("dialog") ?? element);
  return opener instanceof HTMLElement && opener.isConnected ? opener : null;
}

/** @param {string} name @param {Seat} seat */
export function drawAvatar(name, seat) {
  const initial = (name.match(/[\p{L}\p{N}]/u) ?? [...name])[0]?.toUpperCase();
  return h("span.avatar", { class: `seat-${seat}`, "aria-hidden": true, "data-initial": initial });
}
