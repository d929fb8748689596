// The document and its undo history.
//
// A document is {levels, index, text, unread}, and is never changed in place. `text` is what the
// user typed for the level at `index`, or null; while it is `unread`, that level is out of date.

import { notify } from "./dom.js";
import { recall, remember } from "./storage.js";
import { word } from "./words.js";

const MOST_UNDOS = 200;
const TYPING_PAUSE_MS = 700;

let history = [];
let present = -1;
let lastEdit = {};
let listener = () => {};

export const doc = () => history[present];
export const level = () => doc().levels[doc().index];
export const canUndo = () => present > 0;
export const canRedo = () => present < history.length - 1;
export const onChange = (callback) => (listener = callback);

/** One step of the history. Quick changes with the same `typedIn` join into one. */
export function change(fields, typedIn = null) {
  const next = { ...doc(), text: null, unread: false, ...fields };
  const joins = typedIn && typedIn === lastEdit.typedIn && Date.now() < lastEdit.joinsUntil;
  history = [...history.slice(0, present + (joins ? 0 : 1)), next].slice(-MOST_UNDOS);
  present = history.length - 1;
  lastEdit = { typedIn, joinsUntil: Date.now() + TYPING_PAUSE_MS };
  announce();
}

export function editLevel(fields, typedIn = null) {
  change({ levels: doc().levels.with(doc().index, { ...level(), ...fields }) }, typedIn);
}

export const openLevels = (levels) => change({ levels, index: 0 });

/** Takes in the level that the typed text stands for. That is no step of its own. */
export function acceptText(read) {
  history[present] = { ...doc(), levels: doc().levels.with(doc().index, read), unread: false };
  announce();
}

export function travel(steps) {
  if (!history[present + steps]) return;
  present += steps;
  lastEdit = {};
  announce();
}

/** Returns whether there was a history to restore. */
export function restore() {
  const saved = recall("history");
  if (!saved?.docs?.[saved.present]) return false;
  history = saved.docs.map((d) => ({ ...d, levels: d.levels.map((id) => saved.levels[id]) }));
  present = saved.present;
  return true;
}

function announce() {
  // If the whole history does not fit, the present at least must be kept.
  if (!save(history, present) && !save([doc()], 0)) notify(word("noStorage"));
  listener();
}

/** Documents share most of their levels, so each level is stored once. */
function save(docs, at) {
  const ids = new Map();
  const idOf = (each) => ids.get(each) ?? ids.set(each, ids.size).get(each);
  const packed = docs.map((d) => ({ ...d, levels: d.levels.map(idOf) }));
  return remember("history", { docs: packed, levels: [...ids.keys()], present: at });
}
