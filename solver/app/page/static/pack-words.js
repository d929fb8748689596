// The words of a pack, in English and Japanese.

import { counted } from "./words.js";

export const PACK_WORDS = {
  levels: ["Levels", "問題"],
  levelOf: [(n, all) => `Level ${n} of ${all}`, (n, all) => `第 ${n} 問（全 ${all} 問）`],
  previousLevel: ["Previous level", "前の問題"],
  nextLevel: ["Next level", "次の問題"],
  parIs: [(n) => `Par ${n}`, (n) => `想定 ${n} 手`],
  bestIs: [(n) => `Best ${n}`, (n) => `ベスト ${n}`],
  solvedOf: [(n, all) => `${n} of ${all} solved`, (n, all) => `${all} 問中 ${n} 問クリア`],
  legend: ["✓ solved", "✓ クリア"],
  legendOfStars: [" · ★ within par", "　★ 想定手数以内"],
  aim: ["Turn the string into the goal.", "文字列を目的文字列に変えましょう。"],
  aimWithin: [
    (n) => `Turn the string into the goal. Par is ${counted(n, "move")}: use no more to earn a ★.`,
    (n) => `文字列を目的文字列に変えましょう。想定手数の ${n} 手以内なら ★ がつきます。`,
  ],
  onPar: ["That is par.", "想定手数どおりです。"],
  underPar: [(par) => `That beats par, which is ${par}.`, (par) => `想定の ${par} 手より短い手順です。`],
  overPar: [(par) => `Par is ${par}.`, (par) => `想定手数は ${par} 手です。`],
  allSolved: ["Every level is solved.", "全問クリアです。"],
  unkept: [
    "This browser cannot store your progress. It lasts until the page is closed.",
    "このブラウザには進行状況を保存できません。ページを閉じると消えます。",
  ],
  howToPlay: ["How to play", "遊び方"],
  helpAim: [
    "Make the blocks match the goal. Pick a rule, then the place to use it.",
    "ブロックの並びを目的文字列と同じにします。規則を選び、次に使う場所を選びます。",
  ],
  helpRules: [
    "→ replaces the blocks on its left with those on its right, and ε is no blocks. ⇔ swaps two " +
      "letters everywhere, or reverses the string. Some rules have only a few uses.",
    "→ は左のブロックを右のブロックに置き換えます（ε はブロックなし）。⇔ は 2 つの文字をすべて" +
      "入れ替えるか、全体を反転します。使える回数が決まっている規則もあります。",
  ],
  helpPar: [
    "Par is the number of moves that a level is meant to take. Solve it in no more to earn a ★.",
    "想定手数は、その問題を解くのに想定されている手数です。その手数以内でクリアすると ★ がつきます。",
  ],
  helpKeys: [
    "Keys: arrows and Enter pick, Esc puts a rule down, Ctrl-Z takes back a move.",
    "キー操作：矢印キーと Enter で選択、Esc で選択解除、Ctrl-Z で 1 手戻します。",
  ],
};
