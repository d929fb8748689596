// What a move does, for play without a round trip. Positions count letters, not UTF-16 units.

export const lettersOf = (string) => Array.from(string);

/** Equal for two levels just if they pose the same question. */
export function puzzleKey({ rules, start, goal, match }) {
  return JSON.stringify([rules.map((r) => [r.kind, r.left, r.right, r.limit]), start, goal, match]);
}

/** The number of a swap that lacks its one letter on each side, or -1. */
export function unfinishedSwap(level) {
  const isLetter = (side) => lettersOf(side).length === 1;
  return level.rules.findIndex((r) => r.kind === "swap" && ![r.left, r.right].every(isLetter));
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
