// Keeps drafts in the browser. Each opened file is a draft of its own, so none replaces another.
//
// A draft is stored in two parts. Its base, {file, levels}, is what was opened, and is written
// once. Its work, {title, order, steps, present, at, unsaved}, is small, and written at each edit.
// If the server began with that file, the work also has its id, as `source`.

import { allTabs } from "./storage.js";

const VERSION = 2;
const MOST_SAVED_DRAFTS = 10;

export const workName = (id) => `work.${id}`;
const baseName = (id) => `base.${id}`;

export const loadWork = (id) => allTabs.get(workName(id));

export function loadDraft(id) {
  const [base, work] = [allTabs.get(baseName(id)), loadWork(id)];
  return base && work?.version === VERSION ? { id, base, work } : null;
}

/** Each stored draft as {id, work}, the latest first. */
export function listDrafts() {
  const drafts = allTabs.names(workName("")).map((id) => ({ id, work: loadWork(id) }));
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
}

/** Returns whether it fitted. Room is made at the cost of saved drafts, and then of its history. */
export function storeDraft({ id, base, work }) {
  function discardSaved(but) {
    const saved = listDrafts().filter((each) => !each.work.unsaved && each.id !== id);
    saved.slice(but).forEach((each) => discardDraft(each.id));
  }
  const hasBase = () => allTabs.names(baseName(id)).length > 0;
  const write = (kept) =>
    (hasBase() || allTabs.set(baseName(id), base)) && allTabs.set(workName(id), kept);

  if (!hasBase()) discardSaved(MOST_SAVED_DRAFTS);
  if (write(work)) return true;
  discardSaved(0);
  if (write(work) || write({ ...work, steps: [], present: 0 })) return true;
  if (!loadWork(id)) discardDraft(id);
  return false;
}
