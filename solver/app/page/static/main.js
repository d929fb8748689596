// Starts the editor, and redraws it when the draft, the findings or the language change.

import { onServerBack, opening, wordsOf } from "./api.js";
import { setUpBlockEditor, showBlockEditor } from "./block-editor.js";
import { assignLooks, setPalette } from "./blocks.js";
import { BOARD_WORDS } from "./board-words.js";
import { canWind, focusBoard, windBy } from "./board.js";
import { check, currentFindings, onFindings } from "./checker.js";
import { bindShortcuts, byId, giveFocus } from "./dom.js";
import { draftOfSource } from "./drafts.js";
import { EDITOR_WORDS } from "./editor-words.js";
import { savePack, setUpFiles, showFiles, showOpened } from "./files.js";
import { setUpLevelList, showLevelList } from "./level-list.js";
import { notify, showNotice } from "./notice.js";
import { isForGame, isGameLost, setUpPlay, showPlay, watchAttention } from "./play.js";
import { setUpHarder, showHarder, showRepairs, showTightening } from "./repairs.js";
import { setUpStepper, showStepper } from "./stepper.js";
import { onOtherTab, thisTab } from "./storage.js";
import * as store from "./store.js";
import { setUpTabs } from "./tabs.js";
import { setUpTextEditor, showTextEditor } from "./text-editor.js";
import { showVerdict } from "./verdict.js";
import { adoptVersion1, isEditOf } from "./version-1.js";
import { addWords, showWords, switchLanguage, word } from "./words.js";

const FIRST_EXAMPLE = "blockll/5";

function showAll() {
  check();
  assignLooks(store.level());
  showFiles();
  showLevelList();
  showBlockEditor();
  showTextEditor();
  showPlay();
  showFindings();
  document.title = `${store.level().name} – chainproof`;
}

function showFindings() {
  const findings = currentFindings();
  const broken = findings.result?.verdict === "unsolvable";
  showStanding();
  showStepper(findings.result, store.level());
  showRepairs(findings);
  showTightening(findings);
  showHarder();
  byId("solution-tab").textContent = word(broken ? "repairs" : "solution");
  byId("no-chain").hidden = broken || Boolean(findings.result?.chain);
}

/** Shows what depends on both the level and the game. */
function showStanding() {
  showVerdict(currentFindings(), store.level(), { isGameLost: isGameLost(), retry, goToRepairs });
  const canTravel = (by) => (isForGame() ? canWind(by) : store.canTravel(by));
  [byId("undo").disabled, byId("redo").disabled] = [!canTravel(-1), !canTravel(1)];
}

const travel = (by) => (isForGame() ? windBy(by) : store.travel(by));

/** On a narrow screen the verdict and the tray float over the blocks, and must not hide the focus. */
function keepFocusInView() {
  const measure = new ResizeObserver((entries) => {
    for (const { target } of entries) document.body.style.setProperty(`--${target.id}`, `${target.offsetHeight}px`);
  });
  ["verdict", "tray"].forEach((id) => measure.observe(byId(id)));
  byId("parts").addEventListener("focusin", ({ target }) => {
    requestAnimationFrame(() => target === document.activeElement && giveFocus(target));
  });
}

function retry() {
  check({ again: Boolean(currentFindings().error) });
  showPlay({ again: true });
  showAll();
}

function goToTab(id) {
  byId(id).click();
  byId(id).focus({ preventScroll: true });
  byId("trying").scrollIntoView({ block: "nearest" });
}

const goToRepairs = () => goToTab("solution-tab");

function goToPlay() {
  goToTab("play-tab");
  focusBoard();
}

function onLanguage() {
  switchLanguage();
  showWords();
  showNotice();
  showAll();
}

/** A reload stays where it was. Otherwise a SOURCE opens, with any edits that were made to it. */
async function openFirstDraft({ id, source, examples }) {
  const isReload = thisTab.get("opening") === id;
  thisTab.set("opening", id);
  const old = adoptVersion1();
  if (old) {
    const isWanted = !source || isEditOf(old.draft, source.levels);
    if (isWanted) old.draft.work.source = id;
    store.openDraft(old.draft, old.index);
    if (isWanted) return;
  } else if ((isReload || !source) && (await store.restore())) return;
  const edited = source && (await draftOfSource(id));
  if (edited) store.openDraft(edited);
  else if (source) showOpened(source, id);
  else store.openPack({ file: null, levels: examples.filter(({ name }) => name === FIRST_EXAMPLE) });
}

async function start() {
  addWords(BOARD_WORDS, EDITOR_WORDS);
  setUpPlay(showStanding);
  showWords();
  const given = await opening();
  setPalette(given.palette);
  setUpFiles(given);
  setUpLevelList();
  setUpBlockEditor();
  setUpTextEditor();
  setUpStepper();
  setUpHarder();
  setUpTabs("edit-tabs", showTextEditor);
  setUpTabs("try-tabs", () => showPlay());
  await openFirstDraft(given);
  keepFocusInView();
  watchAttention();
  byId("go-play").onclick = goToPlay;
  byId("undo").onclick = () => travel(-1);
  byId("redo").onclick = () => travel(1);
  byId("language").onclick = onLanguage;
  bindShortcuts(travel, { s: savePack, o: () => byId("file").click() });
  store.onChange(showAll);
  onFindings(showFindings);
  onServerBack(retry);
  onOtherTab((name) => name.startsWith("game.") && showPlay());
  showAll();
}

start().catch((error) => notify(wordsOf(error)));
