// Opens and saves files, examples and drafts.

import { Failure, open, save, wordsOf } from "./api.js";
import { byId, element } from "./dom.js";
import { discardDraft, isAnyAtRisk, listDrafts, loadDraft } from "./drafts.js";
import { addBlankLevel, blankLevel } from "./level-list.js";
import { flawOf, pieceOf } from "./levels.js";
import { notify } from "./notice.js";
import * as store from "./store.js";
import { inBoth, isJapanese, word } from "./words.js";

let given = {};

/** `opening` has the bundled `examples`, and the `most_bytes` of a file. */
export function setUpFiles(opening) {
  given = opening;
  const startAfresh = () => store.openPack({ file: null, levels: [blankLevel("level")] });
  byId("new").onclick = () => (store.file() || store.count() > 1 ? addBlankLevel() : startAfresh());
  byId("open").onclick = () => byId("file").click();
  byId("save").onclick = () => reportingErrors(() => saveFile({ alone: store.count() > 1 }));
  byId("save-all").onclick = savePack;
  byId("examples").onchange = ({ target }) => {
    store.openPack({ file: null, levels: [given.examples[target.selectedIndex - 1]] });
  };
  byId("file").onchange = async ({ target }) => {
    await reportingErrors(() => openFile(target.files[0]));
    target.value = ""; // Or the same file could not be opened twice.
  };
  byId("show-drafts").onclick = () => {
    showDrafts();
    byId("drafts").showModal();
  };
  byId("drafts-close").onclick = () => byId("drafts").close();
  byId("new-pack").onclick = () => {
    byId("drafts").close();
    startAfresh();
  };
  byId("notice-close").onclick = () => notify();
  window.addEventListener("beforeunload", (event) => isAnyAtRisk() && event.preventDefault());
}

export function showFiles() {
  const names = [word("examples"), ...given.examples.map(({ name }) => name)];
  byId("examples").replaceChildren(...names.map((name) => element("option", {}, name)));
  byId("examples").options[0].disabled = true;
  byId("examples").selectedIndex = 0;
  byId("save").textContent = word(store.count() > 1 ? "saveLevel" : "save");
  byId("save-all").hidden = store.count() < 2;
}

function showDrafts() {
  const rows = listDrafts().map(({ id, work }) => {
    const time = new Date(work.at).toLocaleString(document.documentElement.lang);
    const facts = [word("levelCount", work.order.length), time, work.unsaved && word("unsaved")];
    const isOpen = id === store.draftId();
    function resume() {
      byId("drafts").close();
      reportingErrors(async () => {
        const draft = await loadDraft(id);
        if (draft) store.openDraft(draft);
      });
    }
    function discard() {
      if (work.unsaved && !confirm(word("reallyDiscard", work.title))) return;
      discardDraft(id);
      showDrafts();
    }
    return element(
      "li",
      {},
      element(
        "button.draft",
        { onclick: resume, "aria-current": isOpen },
        element("b", {}, work.title),
        element("span.faint", {}, facts.filter(Boolean).join(" · ")),
      ),
      element(
        "button.icon.quiet",
        { onclick: discard, disabled: isOpen, "aria-label": word("discard", work.title) },
        "×",
      ),
    );
  });
  byId("draft-list").replaceChildren(...rows);
}

async function openFile(file) {
  if (file.size > given.most_bytes) {
    throw new Failure(inBoth("fileTooLarge", file.name, given.most_bytes / 2 ** 20));
  }
  showOpened(await open(file));
}

export function showOpened({ file, levels, notices }, source) {
  notify(...notices);
  store.openPack({ file, levels }, { source });
  if (levels[0].unread) byId("text-tab").click();
}

export const savePack = () => reportingErrors(() => saveFile({ alone: false }));

/** Saves the whole file, or the level that is being edited `alone`, as level text. */
async function saveFile({ alone }) {
  const [id, editedAt] = [store.draftId(), store.editedAt()];
  const numbers = alone ? [store.index()] : [...Array(store.count()).keys()];
  try {
    const pieces = numbers.map(pieceAt);
    const saved = await save({ file: store.file(), pieces, alone, japanese: isJapanese() });
    download(saved.file);
    notify(...saved.notices);
  } catch (error) {
    const at = numbers[error.at];
    if (at !== undefined) store.select(at);
    const heading = at === undefined ? inBoth("notSaved") : inBoth("notSavedFor", at + 1, store.level().name);
    return notify(heading, wordsOf(error));
  }
  if (!alone) store.markSaved(id, editedAt);
}

function pieceAt(number, at) {
  const level = store.levelAt(number);
  if (store.isUntouched(number) && store.file()) return { was: level.was };
  const flaw = !level.unread && flawOf(level);
  if (flaw) throw new Failure(flaw, { at });
  return pieceOf(level);
}

function download({ name, data }) {
  const bytes = Uint8Array.from(atob(data), (byte) => byte.charCodeAt(0));
  const href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

async function reportingErrors(action) {
  notify();
  try {
    await action();
  } catch (error) {
    notify(wordsOf(error));
  }
}
