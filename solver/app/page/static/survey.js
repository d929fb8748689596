// Asks in the background for the verdict and the difficulty of listed levels, one at a time.

import { read, survey } from "./api.js";
import { awaitsReading, flawOf, questionKey } from "./levels.js";
import { acceptReading, level as editedLevel } from "./store.js";

// The level that is being typed in has its own verdict, which must not wait.
const QUIET_MS = 300;

const surveys = new Map();
let asking = null; // {level, work}
let timer;

export const surveyOf = (level) => (level.unread ? null : surveys.get(questionKey(level)));

function isWanted(level) {
  if (level.unread) return awaitsReading(level) && level !== editedLevel();
  return !flawOf(level) && !surveyOf(level);
}

/** Surveys the first of `levels` that needs it. `onNews` must call this again. */
export function surveyLevels(levels, onNews) {
  if (levels.includes(asking?.level)) return;
  asking?.work.abort();
  asking = null;
  clearTimeout(timer);
  const next = levels.find(isWanted);
  if (next) timer = setTimeout(ask, next === editedLevel() ? QUIET_MS : 0, next, onNews);
}

async function ask(level, onNews) {
  const { signal } = (asking = { level, work: new AbortController() }).work;
  try {
    if (level.unread) acceptReading(level, await read(level, signal));
    else surveys.set(questionKey(level), await survey(level, signal));
  } catch (error) {
    if (signal.aborted) return;
    asking = null;
    if (error.offline || level.unread) return;
    surveys.set(questionKey(level), { verdict: "unknown" });
  }
  if (signal.aborted) return;
  asking = null;
  onNews();
}
