// Edits the level as text.

import { write } from "./api.js";
import { byId, setValue } from "./dom.js";
import { change, doc, level } from "./store.js";
import { isJapanese } from "./words.js";

let writing = new AbortController();

export function setUpTextEditor() {
  byId("source").oninput = ({ target }) => change({ text: target.value, unread: true }, "text");
}

export async function showTextEditor() {
  const box = byId("source");
  writing.abort();
  if (byId("text").hidden) return;
  const { signal } = (writing = new AbortController());
  // Until the server has written the level out, typing would change an older one.
  box.readOnly = true;
  try {
    setValue(box, doc().text ?? (await write(level(), isJapanese(), signal)).text);
    box.readOnly = false;
  } catch (error) {
    if (!signal.aborted) Object.assign(box, { value: "", placeholder: error.message });
  }
}
