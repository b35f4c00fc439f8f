// A bar that runs out. The server sends the seconds that remain, as its clock is not ours.

import { h } from "./dom.js";
import { word } from "./page.js";

const TICK = 100;

/**
 * @param {string} key it starts afresh when this changes
 * @param {string} label
 * @param {number} left seconds
 * @param {number} total
 */
export function drawCountdown(key, label, left, total) {
  /** @param {HTMLElement} bar */
  function run(bar) {
    const ends = performance.now() + 1000 * left;
    const tick = () => {
      const seconds = Math.max(ends - performance.now(), 0) / 1000;
      bar.dataset.left = word("seconds", { seconds: Math.ceil(seconds) });
      bar.style.setProperty("--left", String(seconds / Math.max(total, left)));
      bar.hidden = !seconds;
      if (seconds && bar.isConnected) setTimeout(tick, TICK);
    };
    tick();
  }

  return h("div.countdown", { key, role: "timer", "aria-label": label, made: run }, h("span", {}, label), h("i"));
}
