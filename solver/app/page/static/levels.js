// Levels as the editor holds them: perhaps half typed.

import { lettersOf, puzzleKey } from "./game.js";
import { inBoth } from "./words.js";

export const isWhole = (typed) => /^[0-9]*$/.test(typed ?? "");

/** Equal for two levels just if all that is said of one holds for the other. */
export const questionKey = (level) => JSON.stringify([puzzleKey(level), level.par, level.answer]);

/** Whether the level's text was typed, and the server has not read it yet. */
export const awaitsReading = (level) => level.unread && !level.problems;

/** Why the blocks are no level yet, as [English, Japanese]; or null. */
export function flawOf({ rules, par }) {
  for (const [number, { kind, left, right, limit }] of rules.entries()) {
    if (!isWhole(limit)) return inBoth("badLimit", number, limit);
    const hasLetters = [left, right].every((side) => lettersOf(side).length === 1);
    if (kind === "swap" && !hasLetters) return inBoth("unfinishedSwap", number);
  }
  return isWhole(par) ? null : inBoth("badPar", par);
}

/** What the server needs to write the level into its file. */
export function pieceOf(level) {
  const { was, text, unread, textIsBehind } = level;
  const isAllInText = typeof text === "string" && (unread || !textIsBehind);
  return { was, text, name: level.name, level: isAllInText ? null : level };
}

/** How many items two lists share at their beginning, and how many more at their end. */
export function commonEnds(before, after) {
  const most = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < most && before[head] === after[head]) head++;
  while (head + tail < most && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return [head, tail];
}
