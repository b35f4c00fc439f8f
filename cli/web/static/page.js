// What all parts of the page share: the reader's words, the way to the server, and the way to draw again.

export const page = {
  /** @type {Record<string, string>} */
  words: {},
  /** @type {(message: object) => void} */
  send: () => {},
  redraw: () => {},
};

/**
 * @param {string} key one of those in cli/web/words.py
 * @param {Record<string, string | number>} facts
 */
export function word(key, facts = {}) {
  return (page.words[key] ?? "").replace(/\{(\w+)\}/g, (_gap, name) => String(facts[name]));
}

/**
 * A listener that changes something on the page alone.
 * @param {() => unknown} change
 */
export function redrawing(change) {
  return () => {
    change();
    page.redraw();
  };
}

/**
 * What a private window, or a browser that blocks storage, cannot keep is forgotten on reloading.
 * @type {Map<string, string>}
 */
const kept = new Map();

/** @param {string} key */
export function recall(key) {
  try {
    return kept.get(key) ?? localStorage.getItem(key);
  } catch {
    return null;
  }
}

/** @param {string} key @param {string} value */
export function remember(key, value) {
  kept.set(key, value);
  try {
    localStorage.setItem(key, value);
  } catch {
    // It is still in `kept`.
  }
}
