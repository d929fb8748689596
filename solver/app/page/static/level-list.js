// The pack's levels, with the verdict and the difficulty of each. Only rows near the view exist.

import { hasShortcut } from "./checker.js";
import { byId, element } from "./dom.js";
import { awaitsReading, flawOf } from "./levels.js";
import * as store from "./store.js";
import { surveyLevels, surveyOf } from "./survey.js";
import { word } from "./words.js";

const ROW_PX = 50;
const ROWS_OUT_OF_VIEW = 30;

const rows = new Map();
let revealed = null;
let dragged = null;

export function blankLevel(name) {
  const rules = [{ kind: "rewrite", left: "ab", right: "a", limit: null }];
  return { name, rules, start: "ab", goal: "a", match: "any", par: null, answer: null };
}

/** The first of `stem 2`, `stem 3` … from `number` on that no level has. */
function freeName(stem, number) {
  const taken = new Set(Array.from({ length: store.count() }, (_, at) => store.levelAt(at).name));
  while (taken.has(`${stem} ${number}`)) number++;
  return `${stem} ${number}`;
}

export const addBlankLevel = () => store.addLevel(blankLevel(freeName("level", store.count() + 1)));

export function setUpLevelList() {
  const moveBy = (by) => store.moveLevel(store.index(), store.index() + by);
  byId("add-level").onclick = addBlankLevel;
  byId("copy-level").onclick = () => {
    store.addLevel({ ...store.level(), name: freeName(store.level().name, 2), textIsBehind: true });
  };
  byId("level-up").onclick = () => moveBy(-1);
  byId("level-down").onclick = () => moveBy(1);
  byId("delete-level").onclick = store.deleteLevel;
  byId("shelf").onscroll = showRows;
  byId("shelf").onkeydown = (event) => {
    const toEnds = { Home: -store.index(), End: store.count() - 1 - store.index() };
    const by = { ArrowUp: -1, ArrowDown: 1, PageUp: -10, PageDown: 10, ...toEnds }[event.key];
    if (by === undefined) return;
    event.preventDefault();
    if (event.altKey) moveBy(by);
    else store.select(store.index() + by);
  };
}

export function showLevelList() {
  const [shelf, index, count] = [byId("shelf"), store.index(), store.count()];
  byId("file-name").textContent = store.file()?.name ?? word("levels");
  byId("pack-facts").textContent =
    word("levelCount", count) + (store.isUnsaved() ? ` · ${word("unsaved")}` : "");
  byId("level-up").disabled = index === 0;
  byId("level-down").disabled = index === count - 1;
  byId("copy-level").disabled = Boolean(store.level().unread);
  byId("delete-level").disabled = count === 1;
  byId("rows").style.height = `${count * ROW_PX}px`;
  shelf.setAttribute("aria-activedescendant", `row-${index}`);
  if (revealed !== (revealed = `${store.draftId()} ${index}`)) {
    const lowest = (index + 1) * ROW_PX - shelf.clientHeight;
    shelf.scrollTop = Math.min(index * ROW_PX, Math.max(shelf.scrollTop, lowest));
  }
  showRows();
}

function showRows() {
  const { scrollTop, clientHeight } = byId("shelf");
  const top = Math.floor(scrollTop / ROW_PX);
  const from = Math.max(0, top - ROWS_OUT_OF_VIEW);
  const to = Math.min(store.count(), top + Math.ceil(clientHeight / ROW_PX) + ROWS_OUT_OF_VIEW);
  const near = Array.from({ length: to - from }, (_, n) => from + n);
  // Rows that stay are the same elements, or a verdict that arrives would spoil a click.
  for (const [at, row] of rows) {
    if ((at < from || at >= to) && at !== dragged && rows.delete(at)) row.remove();
  }
  for (const at of near) {
    if (!rows.has(at)) byId("rows").insertBefore(newRow(at), rows.get(nextRowAfter(at)) ?? null);
    fillRow(rows.get(at), at);
  }
  const inViewFirst = [...near.slice(top - from), ...near.slice(0, top - from)];
  surveyLevels(inViewFirst.map(store.levelAt), showRows);
}

const nextRowAfter = (at) => Math.min(...[...rows.keys()].filter((other) => other > at));

function newRow(at) {
  const row = element(
    "li",
    {
      id: `row-${at}`,
      role: "option",
      draggable: true,
      "aria-posinset": at + 1,
      onclick: () => store.select(at),
      ondragstart: () => (dragged = at),
      ondragend: () => (dragged = null),
      ondragover: (event) => dragged !== null && event.preventDefault(),
      ondrop: () => store.moveLevel(dragged, at),
    },
    element("span.ordinal", {}, `${at + 1}`),
    ...["span.name", "span.outcome", "span.measures.faint"].map((part) => element(part)),
  );
  Object.assign(row.style, { top: `${at * ROW_PX}px`, height: `${ROW_PX}px` });
  rows.set(at, row);
  return row;
}

function fillRow(row, at) {
  const level = store.levelAt(at);
  const [, name, outcome, measures] = row.children;
  const found = surveyOf(level);
  row.setAttribute("aria-selected", at === store.index());
  row.setAttribute("aria-setsize", store.count());
  name.textContent = name.title = level.name;
  [outcome.dataset.tone, outcome.textContent] = describeOutcome(level, found);
  [measures.textContent, measures.title] = describeDifficulty(found?.difficulty);
}

function describeOutcome(level, found) {
  if (awaitsReading(level)) return ["plain", "…"];
  if (level.unread || flawOf(level)) return ["unsure", `! ${word("unfinished")}`];
  if (!found) return ["plain", "…"];
  if (found.verdict === "unsolvable") return ["bad", `✕ ${word("unsolvable")}`];
  if (!found.chain) return ["unsure", `? ${word("unknown")}`];
  if (hasShortcut(found)) return ["bad", `! ${word("hasShortcut")}`];
  if (found.breaches.length) return ["bad", `! ${word("mustUse")}`];
  if (found.wrong_answer) return ["bad", `! ${word("hasWrongAnswer")}`];
  if (found.intended !== null && found.lower_bound > found.intended) return ["bad", `! ${word("hasLowPar")}`];
  if (found.may_be_bypassed) return ["unsure", `? ${word("mustUse")}`];
  if (level.problems?.length) return ["unsure", `! ${word("hasTypo")}`];
  return ["good", `✓ ${found.verdict === "shortest" ? "" : "≤ "}${word("moves", found.steps)}`];
}

/** A line for the row, and the same at length. ~ marks a measure that is sampled or not proved. */
function describeDifficulty(difficulty) {
  if (!difficulty?.moves.value) return ["", ""];
  const shown = ({ value, exact }, write) => (value === null ? "?" : (exact ? "" : "~") + write(value));
  const percent = (share) => `${Math.round(share * 100)}%`;
  const compact = new Intl.NumberFormat(document.documentElement.lang, { notation: "compact" });
  const odds = (chance) => (chance >= 0.095 || !chance ? percent(chance) : `1/${compact.format(1 / chance)}`);
  const values = [
    shown(difficulty.choices, (choices) => choices.toFixed(1)),
    shown(difficulty.losing, percent),
    shown(difficulty.chance, odds),
  ];
  return [word("measures", ...values), word("aboutMeasures", ...values)];
}
