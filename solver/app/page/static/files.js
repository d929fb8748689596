// Opens and saves files, and picks among examples and the levels of a set.

import { read, writeFile } from "./api.js";
import { byId, element, notify } from "./dom.js";
import { change, doc, level, openLevels } from "./store.js";
import { isJapanese, word } from "./words.js";

const NEW_LEVEL = {
  name: "level",
  rules: [{ kind: "rewrite", left: "ab", right: "a", limit: null }],
  start: "ab",
  goal: "a",
  match: "any",
  par: null,
  answer: null,
};

let examples = [];

export function setUpFiles(bundled) {
  examples = bundled;
  byId("new").onclick = () => openLevels([NEW_LEVEL]);
  byId("open").onclick = () => byId("file").click();
  byId("save").onclick = saveLevel;
  byId("save-all").onclick = () => reportingErrors(saveSet);
  byId("shelf").onchange = ({ target }) => change({ index: target.selectedIndex });
  byId("examples").onchange = ({ target }) => openLevels([examples[target.selectedIndex - 1]]);
  byId("file").onchange = async ({ target }) => {
    await reportingErrors(() => openFile(target.files[0]));
    target.value = ""; // Or the same file could not be opened twice.
  };
  byId("notice-close").onclick = () => notify(null);
}

export function showFiles() {
  const { levels, index } = doc();
  const options = (names) => names.map((name) => element("option", {}, name));
  const names = examples.map(({ name }) => name);
  byId("examples").replaceChildren(...options([word("examples"), ...names]));
  byId("examples").options[0].disabled = true;
  byId("examples").selectedIndex = names.indexOf(level().name) + 1;
  byId("shelf").replaceChildren(...options(levels.map(({ name }) => name)));
  byId("shelf").selectedIndex = index;
  byId("shelf").hidden = byId("save-all").hidden = levels.length < 2;
}

export function saveLevel() {
  return reportingErrors(async () => {
    const name = level().name.replace(/\.\w+$/, "") || "level";
    download(`${name}.txt`, doc().text ?? (await writeFile([level()], isJapanese())).text);
  });
}

async function saveSet() {
  if (doc().unread) throw new Error(word("noGame"));
  download("levels.jsonl", (await writeFile(doc().levels, false)).text);
}

async function openFile(file) {
  const { levels, errors, unread } = await read(file, file.name);
  if (levels.length) openLevels(levels);
  if (unread || !levels.length) notify([word("notOpened", unread), ...errors].join("\n"));
}

function download(name, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function reportingErrors(action) {
  notify(null);
  try {
    await action();
  } catch (error) {
    notify(error.message);
  }
}
