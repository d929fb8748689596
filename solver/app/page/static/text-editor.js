// Edits the level as text, and marks the lines that have a problem.

import { wordsOf, write } from "./api.js";
import { byId, element } from "./dom.js";
import { flawOf, pieceOf } from "./levels.js";
import { editText, level } from "./store.js";
import { onTyped, setValue } from "./typing.js";
import { inLanguage, isJapanese } from "./words.js";

let writing = new AbortController();

export function setUpTextEditor() {
  onTyped(byId("source"), editText);
  // The marks give the box its height, also while an input method is composing.
  byId("source").addEventListener("input", () => showProblems([]));
}

export async function showTextEditor() {
  const box = byId("source");
  writing.abort();
  if (byId("text").hidden) return;
  const { signal } = (writing = new AbortController());
  const piece = pieceOf(level());
  const flaw = piece.level && flawOf(piece.level);
  // Until the server has written the level out, typing would change an older one.
  box.readOnly = Boolean(piece.level);
  if (flaw) return showInstead(flaw);
  try {
    const { text, problems } = piece.level ? await write(piece, isJapanese(), signal) : level();
    setValue(box, text);
    Object.assign(box, { readOnly: false, placeholder: "" });
    showProblems(problems ?? []);
  } catch (error) {
    if (!signal.aborted) showInstead(wordsOf(error));
  }
}

function showInstead(words) {
  Object.assign(byId("source"), { value: "", placeholder: inLanguage(words) });
  showProblems([]);
}

/** The marks lie behind the box, in a copy of its text that wraps as it does. */
function showProblems(problems) {
  const box = byId("source");
  const lines = box.value.split("\n");
  const marked = new Set(problems.map(({ line }) => line));
  const copy = document.createDocumentFragment();
  lines.forEach((text, n) => {
    copy.append(marked.has(n + 1) ? element("mark", {}, `${text}\n`) : `${text}\n`);
  });
  byId("marks").replaceChildren(copy);

  function goTo(line) {
    const from = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
    box.focus();
    box.setSelectionRange(from, from + (lines[line - 1]?.length ?? 0));
  }
  const item = ({ line, words }) =>
    element("li", {}, element("button", { onclick: () => goTo(line ?? 1) }, inLanguage(words)));
  byId("problems").replaceChildren(...problems.map(item));
}
