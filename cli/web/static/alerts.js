// Ways to catch someone's attention: a toast, a chime, a buzz, and sentences for a screen reader.

import { withCardNames } from "./cards.js";
import { h } from "./dom.js";
import { page, recall, redrawing, remember, word } from "./page.js";

const TOAST_TIME = 5000;
const SPOKEN_KEPT = 20;
const CALLS = {
  turn: { notes: [659, 988], volume: 0.25, buzz: [70, 50, 70] },
  window: { notes: [523], volume: 0.12, buzz: [30] },
};

/** @type {{text: string, tone: string} | null} */
let shown = null;
let toastTimer = 0;
/** @type {AudioContext | undefined} */
let audio;
let mayBuzz = false;

/** @param {string} text @param {string} tone */
export function toast(text, tone) {
  shown = { text, tone };
  clearTimeout(toastTimer);
  toastTimer = setTimeout(
    redrawing(() => {
      shown = null;
    }),
    TOAST_TIME,
  );
  page.redraw();
}

export function drawToast() {
  return h("div.toasts", { role: "alert" }, shown && h("p.toast", { key: toastTimer, class: shown.tone }, shown.text));
}

/** @param {"sound" | "buzz"} alert */
function isOn(alert) {
  return recall(alert) !== "off";
}

export function drawSwitches() {
  /** @type {("sound" | "buzz")[]} */
  const alerts = "vibrate" in navigator ? ["sound", "buzz"] : ["sound"];
  return alerts.map((alert) => {
    const onclick = redrawing(() => {
      remember(alert, isOn(alert) ? "off" : "on");
      if (isOn(alert)) ring("turn");
    });
    return h("button.switch", { role: "switch", "aria-checked": isOn(alert), onclick }, word(alert));
  });
}

/** @param {keyof typeof CALLS} call for the player's turn, or for a moment in which they may challenge */
export function ring(call) {
  const { notes, volume, buzz } = CALLS[call];
  if (isOn("buzz") && mayBuzz) navigator.vibrate?.(buzz);
  if (!isOn("sound") || !audio) return;
  audio.resume();
  for (const [place, frequency] of notes.entries()) {
    const start = audio.currentTime + 0.12 * place;
    const [note, gain] = [new OscillatorNode(audio, { frequency }), new GainNode(audio)];
    gain.gain.setValueAtTime(volume, start).exponentialRampToValueAtTime(0.001, start + 0.5);
    note.connect(gain).connect(audio.destination);
    note.start(start);
    note.stop(start + 0.5);
  }
}

// A browser lets sound and buzzing begin only during a tap.
document.addEventListener("click", () => {
  mayBuzz = true;
  if (!isOn("sound")) return;
  // Otherwise an iPhone's silent switch mutes the page, and an iPhone cannot buzz.
  if ("audioSession" in navigator) Object.assign(Object(navigator.audioSession), { type: "playback" });
  audio ??= new AudioContext();
  audio.resume();
});

/** Names and chat stay as they were typed. @param {LogEntry} line */
function inWords({ parts, kind }) {
  const isEvent = kind === "event" || kind === "minor";
  return parts.map(([text, seat]) => (isEvent && seat === null ? withCardNames(text) : text)).join("");
}

/**
 * Tells a screen reader what is new: the log's lines, a hint, and that the turn has come.
 * @param {Sheet} before
 * @param {Sheet} after
 */
export function announce(before, after) {
  const [old, lines] = [before, after].map((sheet) => (sheet.table?.log ?? sheet.chat?.lines ?? []).map(inWords));
  // Only the latest lines are sent, so the old ones may have moved up.
  const dropped = [...old, ""].findIndex((_line, from) => old.slice(from).every((line, at) => line === lines[at]));
  const news = before.page === after.page ? lines.slice(old.length - dropped) : [];
  if (after.table?.hint && after.table.hint !== before.table?.hint) news.push(withCardNames(after.table.hint));
  if (after.table?.trouble && !before.table?.trouble) news.push(after.table.trouble);
  if (after.table?.yours && !before.table?.yours) news.push(document.querySelector(".prompt")?.textContent ?? "");
  const spoken = /** @type {HTMLElement} */ (document.getElementById("spoken"));
  spoken.append(...news.map((textContent) => Object.assign(document.createElement("p"), { textContent })));
  while (spoken.children.length > SPOKEN_KEPT) spoken.firstChild?.remove();
}
