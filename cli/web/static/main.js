// The live page. The server sends a whole `State` on every change, and this draws the latest.

import { announce, ring, toast } from "./alerts.js";
import { followBack } from "./back.js";
import { openerOf } from "./controls.js";
import { patch } from "./dom.js";
import { page, recall, remember, word } from "./page.js";
import { drawScreen } from "./screen.js";
import { connect } from "./socket.js";
import { acceptFiles } from "./upload.js";

const root = /** @type {HTMLElement} */ (document.getElementById("page"));
/** @type {State | null} */
let state = null;
let isOffline = false;

page.redraw = () => {
  if (!state) return;
  const { table, title, television } = state;
  document.title = [table?.yours && word("yourTurn"), title].filter(Boolean).join(" · ");
  document.documentElement.classList.toggle("television", television);
  const focused = document.activeElement;
  patch(root, drawScreen(state, isOffline));
  // A keyboard's user carries on nearby when what they pressed has gone.
  if (focused && !focused.isConnected) focus(openerOf(focused) ?? root.querySelector(".prompt"));
};

page.send = connect({
  opened: () => page.send({ type: "hello", lang: recall("lang") ?? navigator.language, guest: recall("guest") }),
  lost: () => {
    isOffline = true;
    page.redraw();
  },
  received: (message) => {
    if (message.type === "words") {
      page.words = message.words;
      document.documentElement.lang = message.lang;
      remember("lang", message.lang);
    } else if (message.type === "seat") {
      history.replaceState(null, "", `/${message.token}/`);
      remember("guest", message.token);
    } else if (message.type === "state") {
      show(message);
    }
  },
});

acceptFiles(() => state?.upload ?? null);

/** @param {State} next */
function show(next) {
  const before = state;
  const isNewToast = next.toast?.id !== before?.toast?.id || next.toast?.text !== before?.toast?.text;
  state = next;
  isOffline = false;
  page.redraw();
  followBack(next.back);
  if (next.toast && isNewToast) toast(next.toast.text, next.toast.tone);
  if (!before) return;
  if (next.screen !== before.screen && !document.activeElement?.matches("input")) focus(root.querySelector("h1"));
  if (next.rings > before.rings) ring();
  announce(before, next);
}

/** @param {HTMLElement | null} element */
function focus(element) {
  element?.focus({ preventScroll: true });
}
