// The draft that this tab edits, and its undo history. Tabs on one draft follow each other.
//
// The pack is `work.order`: for each level its number in `base.levels` if it is untouched, or else
// the level itself. A step of the history is a list of splices {at, removed, added} of that order.
//
// Beside the puzzle, a level may have:
//   id            what it keeps through its edits and moves; an untouched level has its number
//   was           its number in the opened file
//   text          all of it as text, as the file has it or as it was typed
//   notes         without a text, the lines that the text has beside the puzzle
//   naming        what names it if its text does not
//   unread        whether the text says something that the other fields don't
//   problems      the text's error and warnings, once the server has read it
//   textIsBehind  whether the blocks were edited after the text

import { isStored, loadDraft, loadWork, newDraft, storeDraft, workName } from "./drafts.js";
import { mustUseWith, namingOf } from "./levels.js";
import { notify } from "./notice.js";
import { onOtherTab, recall, remember } from "./storage.js";
import { inBoth } from "./words.js";

const MOST_UNDOS = 200;
const TYPING_PAUSE_MS = 700;

let draft = null;
let selected = 0;
let lastEdit = {};
let isFollowing = false; // Whether the last change came from another tab.
let listener = () => {};
let editListener = () => {};

export const draftId = () => draft.id;
export const file = () => draft.base.file;
export const count = () => draft.work.order.length;
export const index = () => selected;
export const level = () => levelAt(selected);
export const editedAt = () => draft.work.at;
export const isUnsaved = () => draft.work.unsaved;
export const isUntouched = (at) => typeof draft.work.order[at] === "number";
export const levelAt = (at) =>
  isUntouched(at) ? draft.base.levels[draft.work.order[at]] : draft.work.order[at];
export const onChange = (callback) => (listener = callback);
export const onOwnEdit = (callback) => (editListener = callback);

const idOf = (entry) => (typeof entry === "number" ? entry : (entry.id ?? entry.name));
const asNew = (added) => ({ ...added, id: crypto.randomUUID() });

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
  const lasting = { id: idOf(draft.work.order[selected]), naming: namingOf(level()) };
  step([{ ...removal(selected), added: [{ ...level(), ...lasting, ...fields }] }], typedIn);
}

export function editLevel(fields, typedIn) {
  const following = fields.rules && { must_use: mustUseWith(level(), fields.rules) };
  replaceLevel({ ...following, ...fields, textIsBehind: true }, typedIn);
}

export function editText(text) {
  replaceLevel({ text, unread: true, problems: null, textIsBehind: false }, "text");
}

export const addLevel = (added) => step([{ at: selected + 1, removed: [], added: [asNew(added)] }]);
export const deleteLevel = () => count() > 1 && step([removal(selected)]);

export function moveLevel(from, to) {
  if (to === from || to < 0 || to >= count()) return;
  step([removal(from), { at: to, removed: [], added: [draft.work.order[from]] }]);
}

/** Takes in what the server made of a level's text. That is no step of its own. */
export function acceptReading(read, [reading, ...others]) {
  const at = draft.work.order.indexOf(read);
  if (!others.length) Object.assign(read, reading);
  else if (at >= 0) split(at, [{ ...read, ...reading }, ...others.map(asNew)]);
  // The tab that is being typed in may be further on by now.
  if (!isFollowing) keep();
  announce();
}

/** The levels of one text take its place, as a part of the step that brought the text. */
function split(at, added) {
  const { steps, present } = draft.work;
  const [splice, before] = [{ ...removal(at), added }, selected];
  applySplice(splice);
  steps.length = present;
  steps.at(-1)?.push(splice);
  selected = before < at ? before : before + added.length - 1;
  lastEdit = {};
}

export function markSaved(id, at) {
  if (id !== draft.id || at !== editedAt()) return;
  draft.work.unsaved = false;
  keep();
  announce();
}

const stepTowards = (by) => draft.work.steps[draft.work.present + Math.min(by, 0)];
export const canTravel = (by) => Boolean(stepTowards(by));

/** Undoes a step if `by` is -1, and redoes one if it is 1. */
export function travel(by) {
  const splices = stepTowards(by);
  if (!splices) return;
  const undone = ({ at, removed, added }) => ({ at, removed: added, added: removed });
  (by > 0 ? splices : splices.map(undone).reverse()).forEach(applySplice);
  draft.work.present += by;
  lastEdit = {};
  edited();
}

export const openPack = (base, work) => openDraft(newDraft(base, work));

export function openDraft(opened, at = 0) {
  if (opened.id === draft?.id) return;
  draft = opened;
  if (JSON.stringify(loadWork(draft.id)) !== JSON.stringify(draft.work)) keep({ warn: true });
  select(at);
}

/** Returns whether there was a draft to restore. */
export async function restore() {
  const place = recall("place");
  // Version 2 kept a trail of drafts.
  const found = place && (await loadDraft(place.id ?? place.trail.ids[place.trail.at]));
  if (found) openDraft(found, place.selected);
  return Boolean(found);
}

function edited() {
  Object.assign(draft.work, { at: Date.now(), unsaved: true });
  isFollowing = false;
  editListener();
  keep();
  announce();
}

function keep({ warn = isStored(draft.id) } = {}) {
  draft.work.title = file()?.name ?? levelAt(0).name;
  if (!storeDraft(draft) && warn) notify(inBoth("noStorage"));
}

function announce() {
  remember("place", { id: draft.id, selected });
  listener();
}

function follow() {
  const work = draft && isStored(draft.id) && loadWork(draft.id);
  if (!work) return;
  // This tab stays on its level, however the other has changed or moved it.
  const stays = work.order.map(idOf).indexOf(idOf(draft.work.order[selected]));
  draft.work = work;
  isFollowing = true;
  select(stays < 0 ? selected : stays);
}

onOtherTab((name) => name === workName(draft?.id) && follow());
// A page in the browser's back-and-forward cache hears of nothing.
window.addEventListener("pageshow", ({ persisted }) => persisted && follow());
