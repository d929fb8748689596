// Calls to the server.

import { namingOf } from "./levels.js";
import { inBoth } from "./words.js";

const KNOCK_MS = 1000;
const HARDER_SECONDS = 8;

/** A failure that can be told to the user: `words` is [English, Japanese]. */
export class Failure extends Error {
  constructor(words, details = {}) {
    super(words[0]);
    Object.assign(this, { words }, details);
  }
}

export const wordsOf = (error) => error.words ?? inBoth("pageFault", error.message);

let knocking = null;
let whenBack = () => {};

export const onServerBack = (callback) => (whenBack = callback);

function knockUntilBack() {
  knocking ??= setInterval(async () => {
    if (!(await fetch("api/alive").catch(() => null)) || knocking === null) return;
    clearInterval(knocking);
    knocking = null;
    whenBack();
  }, KNOCK_MS);
}

async function call(path, options) {
  const response = await fetch(`api/${path}`, options).catch(() => null);
  const body = await response?.json().catch(() => null);
  // An answer that arrives after its question was withdrawn must reach no one.
  options?.signal?.throwIfAborted();
  if (!response || (response.ok && !body)) {
    knockUntilBack();
    throw new Failure(inBoth("noServer"), { offline: true });
  }
  if (response.ok) return body;
  throw new Failure(body?.words ?? inBoth("pageFault", `HTTP ${response.status}`), { at: body?.at });
}

function post(path, data, signal) {
  const headers = { "Content-Type": "application/json" };
  return call(path, { method: "POST", headers, body: JSON.stringify(data), signal });
}

export const opening = () => call("opening");
export const open = (file) =>
  call(`open?name=${encodeURIComponent(file.name)}`, { method: "POST", body: file });
export const reopen = (file) => post("reopen", file);
export const read = (level, signal) => post("text/read", { text: level.text, naming: namingOf(level) }, signal);
export const write = ({ level, text, naming }, japanese, signal) =>
  post("text/write", { level, text, naming, notes: level.notes, japanese }, signal);
export const harder = (level, signal) => post("harder", { level, seconds: HARDER_SECONDS }, signal);
export const automatonOf = (text, signal) => post("pattern", { text }, signal);
export const save = (request) => post("save", request);
export const survey = (level, seconds, signal) => post("survey", { level, seconds }, signal);

/** Asks briefly, to have something to show, and in the end for as long as the server allows. */
export async function askInStages(path, level, signal, isFinal, report) {
  for (const seconds of [2, 7, undefined]) {
    const answer = await post(path, { level, seconds }, signal);
    const final = isFinal(answer) || !seconds;
    report(answer, final);
    if (final) return;
  }
}
