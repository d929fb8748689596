// What a move does, for play without a round trip. Positions count letters, not UTF-16 units.

export const lettersOf = (string) => Array.from(string);

/** Equal for two levels just if they pose the same question. */
export function puzzleKey(level) {
  const rules = level.rules.map((rule) => [rule.kind, rule.left, rule.right, rule.limit]);
  const end = (part) => (hasPattern(level, part) ? [patternOf(level, part)] : level[part]);
  return JSON.stringify([rules, end("start"), end("goal"), level.match]);
}

/** The pattern that stands in place of the level's "start" or "goal", if one does. */
const patternOf = (level, part) => level[`${part}_pattern`];
export const hasPattern = (level, part) => typeof patternOf(level, part) === "string";

/** For each goal pattern in play, the automaton {columns, next, accepting} that Python made. */
export const automata = new Map();

export function isWon(level) {
  if (!hasPattern(level, "goal")) return level.start === level.goal;
  const { columns, next, accepting } = automata.get(level.goal_pattern);
  return accepting[lettersOf(level.start).reduce((at, x) => next[at][columns[x] ?? 0], 0)];
}

/** Where a rule applies to the level's start. A reversal or a swap has the one place null. */
export function places(level, number) {
  const rule = level.rules[number];
  if (rule.limit !== null && BigInt(rule.limit) === 0n) return [];
  if (rule.kind !== "rewrite") return [null];
  const [letters, left] = [lettersOf(level.start), lettersOf(rule.left)];
  const found = [];
  for (let at = 0; at + left.length <= letters.length; at++) {
    if (left.every((letter, i) => letters[at + i] === letter)) found.push(at);
  }
  return level.match === "first" ? found.slice(0, 1) : found;
}

/** The level that is left to solve after a move. */
export function afterMove(level, { rule: number, position }) {
  const rule = level.rules[number];
  const limit = rule.limit === null ? null : String(BigInt(rule.limit) - 1n);
  const start = apply(rule, lettersOf(level.start), position).join("");
  return { ...level, start, rules: level.rules.with(number, { ...rule, limit }) };
}

function apply({ kind, left, right }, letters, position) {
  if (kind === "reverse") return letters.toReversed();
  if (kind === "swap") return letters.map((x) => (x === left ? right : x === right ? left : x));
  return letters.toSpliced(position, lettersOf(left).length, right);
}

/** The letters [from, to) that `side` of a rule covers when the rule is used at `position`. */
export function span(side, position) {
  return position === null ? [0, Infinity] : [position, position + lettersOf(side).length];
}
