// The draft that this tab edits, and its undo history. Tabs on one draft follow each other.
//
// The pack is `work.order`: for each level its number in `base.levels` if it is untouched, or else
// the level itself. A step of the history is a list of splices {at, removed, added} of that order.
//
// Beside the puzzle, a level may have:
//   was           its number in the opened file
//   text          its text, as the file has it or as it was typed
//   unread        whether the text says something that the other fields don't
//   problems      the text's error and warnings, once the server has read it
//   textIsBehind  whether the blocks were edited after the text

import { loadDraft, loadWork, newDraft, storeDraft, workName } from "./drafts.js";
import { notify } from "./notice.js";
import { onOtherTab, recall, remember } from "./storage.js";
import { inBoth } from "./words.js";

const MOST_UNDOS = 200;
const TYPING_PAUSE_MS = 700;

let draft = null;
let selected = 0;
// The drafts that this tab has had open. Undo leads back from the first step of one to the last.
let trail = { ids: [], at: -1 };
const visited = new Map();
let lastEdit = {};
let isStored = true;
let isFollowing = false; // Whether the last change came from another tab.
let listener = () => {};

export const draftId = () => draft.id;
export const file = () => draft.base.file;
export const count = () => draft.work.order.length;
export const index = () => selected;
export const level = () => levelAt(selected);
export const editedAt = () => draft.work.at;
export const isUnsaved = () => draft.work.unsaved;
export const isAtRisk = () => isUnsaved() && !isStored;
export const isUntouched = (at) => typeof draft.work.order[at] === "number";
export const levelAt = (at) =>
  isUntouched(at) ? draft.base.levels[draft.work.order[at]] : draft.work.order[at];
export const onChange = (callback) => (listener = callback);

export function select(at) {
  selected = Math.max(0, Math.min(at, count() - 1));
  lastEdit = {};
  announce();
}

/** One step of the history. Quick changes with the same `typedIn` join into one. */
function step(splices, typedIn = null) {
  const { steps, present } = draft.work;
  const joins = typedIn && typedIn === lastEdit.typedIn && Date.now() < lastEdit.joinsUntil;
  splices.forEach(applySplice);
  const made = joins ? [{ ...steps[present - 1][0], added: splices[0].added }] : splices;
  draft.work.steps = [...steps.slice(0, joins ? present - 1 : present), made].slice(-MOST_UNDOS);
  draft.work.present = draft.work.steps.length;
  trail.ids.length = trail.at + 1;
  lastEdit = { typedIn, joinsUntil: Date.now() + TYPING_PAUSE_MS };
  edited();
}

function applySplice({ at, removed, added }) {
  const { order } = draft.work;
  draft.work.order = [...order.slice(0, at), ...added, ...order.slice(at + removed.length)];
  selected = Math.min(at, count() - 1);
}

const removal = (at) => ({ at, removed: [draft.work.order[at]], added: [] });

function replaceLevel(fields, typedIn) {
  step([{ ...removal(selected), added: [{ ...level(), ...fields }] }], typedIn);
}

export const editLevel = (fields, typedIn) => replaceLevel({ ...fields, textIsBehind: true }, typedIn);

export function editText(text) {
  replaceLevel({ text, unread: true, problems: null, textIsBehind: false }, "text");
}

export const addLevel = (added) => step([{ at: selected + 1, removed: [], added: [added] }]);
export const deleteLevel = () => count() > 1 && step([removal(selected)]);

export function moveLevel(from, to) {
  if (to === from || to < 0 || to >= count()) return;
  step([removal(from), { at: to, removed: [], added: [draft.work.order[from]] }]);
}

/** Takes in what the server made of a level's text. That is no step of its own. */
export function acceptReading(read, reading) {
  Object.assign(read, reading);
  // The tab that is being typed in may be further on by now.
  if (!isFollowing) keep();
  announce();
}

export function markSaved(id, at) {
  if (id !== draft.id || at !== editedAt()) return;
  draft.work.unsaved = false;
  keep();
  announce();
}

const stepTowards = (by) => draft.work.steps[draft.work.present + Math.min(by, 0)];
export const canTravel = (by) => Boolean(stepTowards(by) ?? trail.ids[trail.at + by]);

/** Undoes a step if `by` is -1, and redoes one if it is 1. */
export function travel(by) {
  const splices = stepTowards(by);
  if (!splices) return returnTo(trail.at + by);
  const undone = ({ at, removed, added }) => ({ at, removed: added, added: removed });
  (by > 0 ? splices : splices.map(undone).reverse()).forEach(applySplice);
  draft.work.present += by;
  lastEdit = {};
  edited();
}

function returnTo(at) {
  const found = loadDraft(trail.ids[at]) ?? visited.get(trail.ids[at]);
  if (!found) return;
  trail.at = at;
  show(found, 0);
}

export const openPack = (base, work) => openDraft(newDraft(base, work));

export function openDraft(opened, at = 0) {
  if (opened.id === draft?.id) return;
  trail = { ids: [...trail.ids.slice(0, trail.at + 1), opened.id].slice(-MOST_UNDOS) };
  trail.at = trail.ids.length - 1;
  show(opened, at);
}

/** Returns whether there was a draft to restore. */
export function restore() {
  const place = recall("place");
  const found = place && loadDraft(place.trail.ids[place.trail.at]);
  if (!found) return false;
  trail = place.trail;
  show(found, place.selected);
  return true;
}

function show(shown, at) {
  // What the browser could not store can still be gone back to, until the page is closed.
  if (draft && !isStored) visited.set(draft.id, draft);
  draft = shown;
  isStored = JSON.stringify(loadWork(draft.id)) === JSON.stringify(draft.work);
  if (!isStored) keep({ warn: true });
  select(at);
}

function edited() {
  Object.assign(draft.work, { at: Date.now(), unsaved: true });
  isFollowing = false;
  keep();
  announce();
}

function keep({ warn = isStored } = {}) {
  draft.work.title = file()?.name ?? levelAt(0).name;
  isStored = storeDraft(draft);
  if (warn && !isStored) notify(inBoth("noStorage"));
}

function announce() {
  remember("place", { trail, selected });
  listener();
}

function follow() {
  const work = draft && isStored && loadWork(draft.id);
  if (!work) return;
  // This tab stays on its level, wherever the other has moved it.
  const stays = work.order.indexOf(draft.work.order[selected]);
  draft.work = work;
  isFollowing = true;
  select(stays < 0 ? selected : stays);
}

onOtherTab((name) => name === workName(draft?.id) && follow());
// A page in the browser's back-and-forward cache hears of nothing.
window.addEventListener("pageshow", ({ persisted }) => persisted && follow());
