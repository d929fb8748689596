// Calls to the server.

import { word } from "./words.js";

async function call(path, options) {
  let response;
  try {
    response = await fetch(`api/${path}`, options);
  } catch {
    options?.signal?.throwIfAborted();
    throw Object.assign(new Error(word("noServer")), { offline: true });
  }
  const body = await response.json().catch(() => null);
  // An answer that arrives after its question was withdrawn must reach no one.
  options?.signal?.throwIfAborted();
  if (!response.ok || !body) throw new Error(body?.error ?? `HTTP ${response.status}`);
  return body;
}

function post(path, data, signal) {
  const headers = { "Content-Type": "application/json" };
  return call(path, { method: "POST", headers, body: JSON.stringify(data), signal });
}

export const opening = () => call("opening");
export const write = (level, japanese, signal) => post("write", { level, japanese }, signal);
export const writeFile = (levels, japanese) => post("file", { levels, japanese });

export function read(body, name, signal) {
  return call(`read?name=${encodeURIComponent(name)}`, { method: "POST", body, signal });
}

/** Asks briefly, to have something to show, and in the end for as long as the server allows. */
async function askInStages(path, level, signal, isFinal, report) {
  for (const seconds of [2, 7, undefined]) {
    const answer = await post(path, { level, seconds }, signal);
    const final = isFinal(answer) || !seconds;
    report(answer, final);
    if (final) return;
  }
}

export function solve(level, signal, isFinal, report) {
  return askInStages("solve", level, signal, isFinal, report);
}

export function repair(level, signal, report) {
  return askInStages("repair", level, signal, (found) => found.complete, report);
}
