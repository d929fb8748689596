// Levels as the editor holds them: perhaps half typed.

import { hasPattern, lettersOf, puzzleKey } from "./game.js";
import { inBoth } from "./words.js";

export const isWhole = (typed) => /^[0-9]*$/.test(typed ?? "");

/** Equal for two rules just if they differ in their limits alone. */
export function movesKey({ kind, left, right }) {
  return JSON.stringify([kind, kind === "swap" ? [left, right].sort() : [left, right]]);
}

/** The level's `must_use` beside new `rules`: an entry follows its rule, and goes with it. */
export function mustUseWith({ rules: old, must_use: entries = [] }, rules) {
  return entries.flatMap((entry) => {
    const isNamed = (rule) => rule && movesKey(rule) === movesKey(entry);
    // While a rule is typed it may pass for another, so the entry notes which is its own.
    const at = isNamed(old[entry.number]) ? entry.number : old.findIndex(isNamed);
    const isMeant = at === entry.number || !rules.some(isNamed);
    if (at < 0 || !isMeant) return [entry];
    if (rules.length === old.length) return [{ ...rules[at], limit: null, number: at }];
    return rules.some(isNamed) ? [{ ...entry, number: undefined }] : [];
  });
}

/** Equal for two levels just if all that is said of one holds for the other. */
export const questionKey = (level) =>
  JSON.stringify([puzzleKey(level), level.par, level.answer, level.must_use?.map(movesKey) ?? []]);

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

/** What names the level if its text does not. */
export const namingOf = (level) => level.naming ?? { stand_in: level.name };

/** What the server needs to write the level into its file. */
export function pieceOf(level) {
  const { was, text, unread, textIsBehind } = level;
  const isAllInText = typeof text === "string" && (unread || !textIsBehind);
  return { was, text, naming: namingOf(level), level: isAllInText ? null : level };
}

const SIGN = /[\\.[\](){}|*+?^$]/g;

/** The edit that turns the "start" or the "goal" into a pattern, or back. Twice, it changes nothing. */
export function switchedEnd(level, part) {
  const [key, memory] = [`${part}_pattern`, `${part}Switched`];
  const [string, pattern] = [level[part], level[key]];
  const patternFor = (letters) => letters.replace(SIGN, "\\$&");
  if (!hasPattern(level, part)) {
    return { [key]: level[memory]?.string === string ? level[memory].pattern : patternFor(string) };
  }
  const letters = pattern.replace(/\\(.)/gsu, "$1");
  const instead = patternFor(letters) === pattern ? letters : string;
  return { [part]: instead, [key]: null, [memory]: { string: instead, pattern } };
}

/** How many items two lists share at their beginning, and how many more at their end. */
export function commonEnds(before, after) {
  const most = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < most && before[head] === after[head]) head++;
  while (head + tail < most && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  return [head, tail];
}
