// The browser's Back closes a screen that was opened over another, such as the rules, and does not leave the game.

import { page } from "./page.js";

/** @type {Button | null} */
let back = null;
let isUnwinding = false;

/** Keeps one extra entry in the history for as long as there is a screen to close. @param {Button | null} button */
export function followBack(button) {
  back = button;
  if (isUnwinding || Boolean(back) === Boolean(history.state)) return;
  isUnwinding = !back;
  if (back) history.pushState("over", "");
  else history.back();
}

addEventListener("popstate", () => {
  const wasOurs = isUnwinding;
  isUnwinding = false;
  if (back && !wasOurs && !history.state) page.send({ type: "act", act: back.act });
  else followBack(back);
});
