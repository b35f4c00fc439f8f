// The frame of every screen: the bar at the top, the blocks or the table, the main buttons, and any sheet over them.

import { drawSwitches, drawToast } from "./alerts.js";
import { picture } from "./art.js";
import { drawBlocks } from "./blocks.js";
import { drawChat, drawLines } from "./chat.js";
import { act, drawButton, drawSheet, iconButton } from "./controls.js";
import { h } from "./dom.js";
import { drawTile } from "./ginny_o_tiles.js";
import { page, redrawing, word } from "./page.js";
import { spicyCard } from "./spicy_cards.js";
import { drawTable } from "./table.js";

const WITH_ART = new Set(["menu", "welcome"]);
const wide = matchMedia("(min-width: 60rem)"); // there is room for the talk beside the game
wide.addEventListener("change", () => page.redraw());

/** @type {"menu" | "talk" | null} */
let sheet = null;

/** @param {typeof sheet} next */
function opening(next) {
  return redrawing(() => {
    sheet = next;
  });
}

/** @param {State} state @param {boolean} isOffline */
export function drawScreen(state, isOffline) {
  const { table, blocks, buttons } = state;
  const hasTalk = Boolean(table || state.chat);
  const isBeside = hasTalk && wide.matches;
  const besideTable = table && blocks.length > 0 && h("div.blocks.beside-table", {}, drawBlocks(blocks));
  return h(
    "div.screen",
    { class: [table && "has-table", isOffline && "offline"], "data-screen": state.screen },
    drawTop(state, hasTalk && !isBeside),
    h("div.banner", { role: "status" }, isOffline && word("offline")),
    h(
      "main",
      { key: state.screen },
      table ? [drawTable(table), !isBeside && besideTable] : drawContent(state),
      buttons.length > 0 && h("div.foot", { key: "foot" }, buttons.map(drawButton)),
    ),
    isBeside && h("aside", {}, besideTable, drawTalk(state)),
    drawOpenSheet(state, hasTalk && !isBeside),
    drawToast(),
  );
}

/** @param {State} state @param {boolean} offersTalk */
function drawTop({ back, title, subtitle, chat, menu }, offersTalk) {
  const hint = menu.find((button) => button.act === "hint");
  return h(
    "header",
    {},
    back ? iconButton("back", back.label, (event) => act(event, back.act)) : h("span.logo", {}, picture("flame")),
    h("div.titles", {}, h("h1", { tabindex: -1 }, title), subtitle && h("p", {}, subtitle)),
    hint?.enabled && iconButton("hint", hint.label, (event) => act(event, hint.act), { key: "hint" }),
    offersTalk && iconButton("chat", chat?.label ?? word("log"), opening("talk"), { key: "talk" }),
    iconButton("menu", word("menu"), opening("menu"), { key: "menu" }),
  );
}

/** @param {State} state */
function drawContent({ screen, blocks, chat }) {
  const art = [spicyCard("3-chili"), spicyCard("7-wasabi"), spicyCard("10-pepper"), ["QH", "KH", "AH"].map(drawTile)];
  const latest = chat && !wide.matches ? chat.lines.slice(-2) : [];
  const [first] = blocks;
  const isNotice = blocks.length === 1 && (first.kind === "meter" || first.kind === "text");
  return [
    h(
      "div.content",
      { tabindex: 0, class: isNotice && "notice" },
      (isNotice || WITH_ART.has(screen)) && h("div.hero", { key: "hero", "aria-hidden": true }, art),
      screen === "result" && h("div.cup", { key: "cup" }, picture("trophy")),
      h("div.blocks", {}, drawBlocks(blocks)),
    ),
    latest.length > 0 && h("ol.lines.latest", {}, drawLines(latest)),
  ];
}

/** @param {State} state */
function drawTalk({ table, chat, television }) {
  return drawChat(table?.log ?? chat?.lines ?? [], television ? null : chat, opening(null));
}

/** @param {State} state @param {boolean} offersTalk */
function drawOpenSheet(state, offersTalk) {
  const { dialog, menu, chat } = state;
  if (dialog) {
    const close = (/** @type {Event} */ event) => act(event, dialog.close.act);
    return drawSheet(
      { key: `dialog ${dialog.title}`, title: dialog.title, closeLabel: dialog.close.label, close },
      h("div.blocks", {}, drawBlocks(dialog.blocks)),
      h("div.stack", {}, dialog.buttons.map(drawButton)),
    );
  }
  const own = { key: String(sheet), closeLabel: word("close"), close: opening(null) };
  if (sheet === "menu") {
    return drawSheet(
      { ...own, title: word("menu") },
      h("div.stack", { onclick: own.close }, menu.map(drawButton)),
      h("div.stack", {}, drawSwitches()),
    );
  }
  return sheet === "talk" && offersTalk && drawSheet({ ...own, title: chat?.label ?? word("log") }, drawTalk(state));
}
