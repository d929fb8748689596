// The solver's reasons are English. The commonest causes are put into Japanese here.

import { isJapanese } from "./words.js";

const count = (n) => n.toLocaleString("en");
const ENDS = { start: "で始まり", end: "で終わり", both: "で始まって終わり" };
const quantity = ({ code, letters }) => (code === "length" ? "長さ" : `${letters.join(" と ")} の個数`);

const JAPANESE = {
  "start-is-stuck": () => "元文字列を変えられる手がありません。",
  "goal-is-isolated": () => "目的文字列に至る手がありません。",
  "closed-ahead": (c) =>
    `元文字列から作れる文字列は ${count(c.strings)} 通りだけで、目的文字列はその中にありません。`,
  "closed-behind": (c) =>
    `目的文字列に至る文字列は ${count(c.strings)} 通りだけで、元文字列はその中にありません。`,
  "missing-letter": (c) => `目的文字列には ${c.letter} が必要ですが、元文字列になく、どの手でも作れません。`,
  "wrong-end": (c) =>
    `作れる文字列はすべて ${c.letters.join(" か ")} ${ENDS[c.end]}ますが、目的文字列は違います。`,
  parity: (c) =>
    `どの規則でも ${quantity(c.quantity)}は${c.remainder ? "奇数" : "偶数"}のままですが、目的文字列では ${count(c.goal)} です。`,
  remainder: (c) =>
    `どの規則でも ${quantity(c.quantity)}を ${c.modulus} で割った余りは ${c.remainder} のままですが、目的文字列では ${count(c.goal)} です。`,
  "one-way": (c) =>
    `${quantity(c.quantity)}を${c.way === "raise" ? "増やす" : "減らす"}規則がありません（元文字列は ${count(c.start)}、目的文字列は ${count(c.goal)}）。`,
};

export function explain({ cause, reason }) {
  if (!isJapanese()) return `${reason[0].toUpperCase()}${reason.slice(1)}.`;
  const isPlain = !cause.limits?.length && cause.quantity?.code !== "weighted-count";
  const translate = isPlain && JAPANESE[cause.code];
  return translate ? translate(cause) : `何手かけても解けないことを証明しました。理由（英語）：${reason}`;
}
