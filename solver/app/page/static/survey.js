// Asks in the background for the verdict and the difficulty of listed levels, one at a time.

import { read, survey } from "./api.js";
import { awaitsReading, flawOf, questionKey } from "./levels.js";
import { acceptReading, level as editedLevel } from "./store.js";

// The level that is being typed in has its own verdict, which must not wait.
const QUIET_MS = 300;
// Every level gets a short try before any gets the long one.
const SECONDS = [3, 15];

const surveys = new Map();
let asking = null; // {level, work}
let timer;

export const surveyOf = (level) => (level.unread ? null : surveys.get(questionKey(level)));

/** The number of the try that the level waits for, or Infinity. */
function nextTry(level) {
  if (level.unread) return awaitsReading(level) && level !== editedLevel() ? 0 : Infinity;
  const { tries = 0, complete } = surveyOf(level) ?? {};
  return complete || tries === SECONDS.length || flawOf(level) ? Infinity : tries;
}

/** Surveys the first of `levels` that has had the fewest tries. `onNews` must call this again. */
export function surveyLevels(levels, onNews) {
  const tries = levels.map(nextTry);
  const least = Math.min(...tries);
  if (tries[levels.indexOf(asking?.level)] === least) return;
  asking?.work.abort();
  asking = null;
  clearTimeout(timer);
  if (least === Infinity) return;
  const next = levels[tries.indexOf(least)];
  timer = setTimeout(ask, next === editedLevel() ? QUIET_MS : 0, next, least, onNews);
}

async function ask(level, tries, onNews) {
  const { signal } = (asking = { level, work: new AbortController() }).work;
  const keep = (found) => surveys.set(questionKey(level), { ...found, tries: tries + 1 });
  try {
    if (level.unread) acceptReading(level, await read(level, signal));
    else keep(await survey(level, SECONDS[tries], signal));
  } catch (error) {
    if (signal.aborted) return;
    asking = null;
    if (error.offline || level.unread) return;
    keep({ verdict: "unknown", complete: true });
  }
  if (signal.aborted) return;
  asking = null;
  onNews();
}
