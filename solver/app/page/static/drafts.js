// Keeps drafts in the browser. Each opened file is a draft of its own, so none replaces another.
//
// A draft has two parts. Its base, {file, levels}, is what was opened, and is written once: only the
// file, if there is one, since the server reads the levels from it again. Its work, {title, order,
// steps, present, at, unsaved}, is small, and written at each edit. If the server began with that
// file, the work also has its id, as `source`.

import { reopen } from "./api.js";
import { allTabs } from "./storage.js";
import { fromVersion2 } from "./version-2.js";

const VERSION = 3;
const MOST_SAVED_DRAFTS = 10;

export const workName = (id) => `work.${id}`;
const baseName = (id) => `base.${id}`;

// What the browser could not store lasts until the page is closed.
const unstored = new Map();

export const loadWork = (id) => allTabs.get(workName(id));
export const isStored = (id) => !unstored.has(id);
export const isAnyAtRisk = () => [...unstored.values()].some(({ work }) => work.unsaved);

async function levelsOf({ file, levels }) {
  try {
    return file ? (await reopen(file)).levels : levels;
  } catch (error) {
    if (error.offline) throw error;
    return levels; // Version 2 stored them, and may have opened a file that is refused today.
  }
}

export async function loadDraft(id) {
  if (unstored.has(id)) return unstored.get(id);
  const stored = allTabs.get(baseName(id));
  const levels = stored && (await levelsOf(stored));
  const work = loadWork(id);
  if (!levels || !work || work.version > VERSION) return null;
  const base = { file: stored.file, levels };
  if (work.version === VERSION) return { id, base, work };
  return { id, base, work: { ...fromVersion2(work, stored.levels, levels), version: VERSION } };
}

/** Each draft as {id, work}, the latest first. */
export function listDrafts() {
  const stored = allTabs.names(workName("")).filter(isStored);
  const drafts = [...stored.map((id) => ({ id, work: loadWork(id) })), ...unstored.values()];
  return drafts.filter(({ work }) => work).sort((a, b) => b.work.at - a.work.at);
}

export const draftOfSource = (source) =>
  loadDraft(listDrafts().find(({ work }) => work.source === source)?.id);

export function newDraft(base, work) {
  const order = base.levels.map((_, index) => index);
  const fresh = { version: VERSION, order, steps: [], present: 0, at: Date.now(), unsaved: false };
  return { id: crypto.randomUUID(), base, work: { ...fresh, ...work } };
}

export function discardDraft(id) {
  [workName(id), baseName(id)].forEach(allTabs.remove);
  unstored.delete(id);
}

/** Returns whether it fitted. Room is made at the cost of its own history, and of no other draft. */
export function storeDraft(draft) {
  const { id, base, work } = draft;
  const isNew = !allTabs.names(baseName(id)).length;
  const hasBase = !isNew || allTabs.set(baseName(id), base.file ? { file: base.file } : base);
  const write = (kept) => allTabs.set(workName(id), kept);
  if (!hasBase || !(write(work) || write({ ...work, steps: [], present: 0 }))) {
    if (!loadWork(id)) discardDraft(id);
    unstored.set(id, draft);
    return false;
  }
  unstored.delete(id);
  const saved = isNew ? listDrafts().filter((each) => !each.work.unsaved && each.id !== id) : [];
  saved.slice(MOST_SAVED_DRAFTS).forEach((each) => discardDraft(each.id));
  return true;
}
