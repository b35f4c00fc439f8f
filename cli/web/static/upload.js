// A file that is dropped anywhere on the page, or picked, goes to the server. The answer comes as a new state.

import { toast } from "./alerts.js";
import { word } from "./page.js";

/** @param {() => string | null} address null while this screen takes no file */
export function acceptFiles(address) {
  /** @param {File | undefined} file */
  async function upload(file) {
    if (!file || !address()) return;
    const url = `${address()}&name=${encodeURIComponent(file.name)}`;
    await fetch(url, { method: "POST", body: file }).catch(() => toast(word("notSent"), "bad"));
  }

  // Left alone, a browser leaves the game to show the file.
  document.addEventListener("dragover", (event) => event.preventDefault());
  document.addEventListener("drop", (event) => {
    event.preventDefault();
    upload(event.dataTransfer?.files[0]);
  });
  document.addEventListener("change", async ({ target }) => {
    if (!(target instanceof HTMLInputElement && target.files)) return;
    await upload(target.files[0]);
    target.value = "";
  });
}
