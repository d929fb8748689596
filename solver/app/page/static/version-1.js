// Turns what version 1 of the editor stored into a draft.
//
// That was {docs, levels, present}: for each step of the history a document {levels, index, text,
// unread}, whose `levels` are numbers in the shared list, and whose `text` is that of one level.

import { newDraft, storeDraft } from "./drafts.js";
import { adoptOldGame } from "./games.js";
import { commonEnds, questionKey } from "./levels.js";
import { allTabs, thisTab } from "./storage.js";

/** Takes in this tab's old data and the latest of any tab. Returns the first as {draft, index}. */
export function adoptVersion1() {
  const adopted = new Map();
  for (const shelf of [thisTab, allTabs]) {
    const old = shelf.get("history");
    adoptOldGame(shelf.get("game"));
    if (!old?.docs?.[old.present]) continue;
    shelf.remove("history"); // The browser may have no room for both.
    const key = JSON.stringify(old);
    if (adopted.has(key)) continue;
    adopted.set(key, { draft: draftOf(old), index: old.docs[old.present].index });
    if (!storeDraft(adopted.get(key).draft)) shelf.set("history", old);
  }
  return [...adopted.values()][0];
}

/** Whether the draft began as `levels`, and differs now. If not, their file is the better one to
 * show: version 1 kept none of a file's own keys and comments. */
export function isEditOf({ base, work }, levels) {
  const key = (level) => level && questionKey(level) + level.name;
  const known = new Set(base.levels.map(key));
  const isSame = (entry, at) => key(base.levels[entry]) === key(levels[at]);
  const isUnedited = work.order.length === levels.length && work.order.every(isSame);
  return !isUnedited && levels.every((level) => known.has(key(level)));
}

function draftOf({ docs, levels, present }) {
  const orders = docs.map(({ levels: numbers, index, text, unread }) =>
    text === null ? numbers : numbers.with(index, { ...levels[numbers[index]], text, unread }),
  );
  const steps = orders.slice(1).map((after, n) => [spliceBetween(orders[n], after)]);
  // To pick another level was a step, and is none now.
  const isEdit = ([{ removed, added }]) => removed.length || added.length;
  return newDraft(
    { file: null, levels },
    {
      title: levels[docs[present].levels[0]].name,
      order: orders[present],
      steps: steps.filter(isEdit),
      present: steps.slice(0, present).filter(isEdit).length,
      unsaved: true,
    },
  );
}

function spliceBetween(before, after) {
  const [head, tail] = commonEnds(before, after);
  const middle = (order) => order.slice(head, order.length - tail);
  return { at: head, removed: middle(before), added: middle(after) };
}
