// The solver gives its reasons in English. The commonest are put into Japanese here.

import { isJapanese } from "./words.js";

const either = (list) => list.replace(/, | or /g, " か ");
const quantity = (text) =>
  text
    .replace(/^the length$/, "長さ")
    .replace(/^the number of (.+?)( together)?$/, (_, list) => `${list.replace(/, | and /g, " と ")} の個数`);
const ENDS = { "starts with": "で始まり", "ends in": "で終わり", "starts and ends with": "で始まって終わり" };

const PATTERNS = [
  [/^no move changes the start$/, () => "元文字列を変えられる手がありません。"],
  [/^no move leads to the goal$/, () => "目的文字列に至る手がありません。"],
  [
    /^only ([\d,]+) strings can be reached from the start, and the goal is not one of them$/,
    (n) => `元文字列から作れる文字列は ${n} 通りだけで、目的文字列はその中にありません。`,
  ],
  [
    /^only ([\d,]+) strings can reach the goal, and the start is not one of them$/,
    (n) => `目的文字列に至る文字列は ${n} 通りだけで、元文字列はその中にありません。`,
  ],
  [
    /^the goal needs (\S+), which the start lacks and no move can make$/,
    (x) => `目的文字列には ${x} が必要ですが、元文字列になく、どの手でも作れません。`,
  ],
  [
    /^every reachable string (starts with|ends in|starts and ends with) (\S+(?:, \S+)*(?: or \S+)?), and the goal does not$/,
    (end, list) => `作れる文字列はすべて ${either(list)} ${ENDS[end]}ますが、目的文字列は違います。`,
  ],
  [
    /^every rule keeps (.+) (odd|even), and the goal has ([\d,]+)$/,
    (what, parity, n) =>
      `どの規則でも ${quantity(what)}は${parity === "odd" ? "奇数" : "偶数"}のままですが、目的文字列では ${n} です。`,
  ],
  [
    /^every rule keeps (.+) at (\d+) modulo (\d+), and the goal has ([\d,]+)$/,
    (what, rest, modulus, n) =>
      `どの規則でも ${quantity(what)}を ${modulus} で割った余りは ${rest} のままですが、目的文字列では ${n} です。`,
  ],
  [
    /^no rule (raises|lowers) (.+): the start has ([\d,]+), the goal ([\d,]+)$/,
    (way, what, from, to) =>
      `${quantity(what)}を${way === "raises" ? "増やす" : "減らす"}規則がありません（元文字列は ${from}、目的文字列は ${to}）。`,
  ],
];

export function explain(reason) {
  if (!isJapanese()) return `${reason[0].toUpperCase()}${reason.slice(1)}.`;
  for (const [pattern, translate] of PATTERNS) {
    const found = pattern.exec(reason);
    if (found) return translate(...found.slice(1));
  }
  return `何手かけても解けないことを証明しました。理由（英語）：${reason}`;
}
