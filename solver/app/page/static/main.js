// Starts the page, and redraws it when the document, the findings or the language change.

import { opening } from "./api.js";
import { setUpBlockEditor, showBlockEditor } from "./block-editor.js";
import { assignLooks, setPalette } from "./blocks.js";
import { check, currentFindings, onFindings } from "./checker.js";
import { byId, notify } from "./dom.js";
import { saveLevel, setUpFiles, showFiles } from "./files.js";
import { setUpPlay, showPlay } from "./play.js";
import { showRepairs } from "./repairs.js";
import { setUpStepper, showStepper } from "./stepper.js";
import { recall, remember } from "./storage.js";
import * as store from "./store.js";
import { setUpTabs } from "./tabs.js";
import { setUpTextEditor, showTextEditor } from "./text-editor.js";
import { showVerdict } from "./verdict.js";
import { showWords, switchLanguage, word } from "./words.js";

const FIRST_EXAMPLE = "blockll/5";

function showAll() {
  check();
  assignLooks(store.level());
  showFiles();
  showBlockEditor();
  showTextEditor();
  showFindings();
  showPlay();
  byId("undo").disabled = !store.canUndo();
  byId("redo").disabled = !store.canRedo();
  document.title = `${store.level().name} – chainproof`;
}

function showFindings() {
  const findings = currentFindings();
  const broken = findings.result?.verdict === "unsolvable";
  showVerdict(findings, store.level(), { retry, goToRepairs });
  showStepper(findings.result, store.level());
  showRepairs(findings);
  byId("solution-tab").textContent = word(broken ? "repairs" : "solution");
  byId("no-chain").hidden = broken || Boolean(findings.result?.chain);
}

function retry() {
  check({ again: true });
  showAll();
}

function goToRepairs() {
  byId("solution-tab").click();
  byId("trying").scrollIntoView();
}

function onShortcut(event) {
  if (!(event.ctrlKey || event.metaKey) || event.altKey || event.isComposing) return;
  const action = {
    z: () => store.travel(event.shiftKey ? 1 : -1),
    y: () => store.travel(1),
    s: saveLevel,
    o: () => byId("file").click(),
  }[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
}

function onLanguage() {
  switchLanguage();
  showWords();
  // An error may be in the page's own words.
  check({ again: Boolean(currentFindings().error) });
  showAll();
}

function openFirstDocument({ id, levels, examples }) {
  const restored = store.restore();
  if (id && !(restored && id === recall("opening"))) store.openLevels(levels);
  else if (!restored) store.openLevels(examples.filter(({ name }) => name === FIRST_EXAMPLE));
  remember("opening", id);
}

async function start() {
  showWords();
  const given = await opening();
  setPalette(given.palette);
  openFirstDocument(given);
  setUpFiles(given.examples);
  setUpBlockEditor();
  setUpTextEditor();
  setUpStepper();
  setUpPlay();
  setUpTabs("edit-tabs", showTextEditor);
  setUpTabs("try-tabs", showPlay);
  byId("undo").onclick = () => store.travel(-1);
  byId("redo").onclick = () => store.travel(1);
  byId("language").onclick = onLanguage;
  document.addEventListener("keydown", onShortcut);
  store.onChange(showAll);
  onFindings(showFindings);
  showAll();
}

start().catch((error) => notify(error.message));
