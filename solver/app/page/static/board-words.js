// The words of the board, in English and Japanese.

import { counted } from "./words.js";

export const BOARD_WORDS = {
  otherLanguage: ["日本語", "English"],
  now: ["Now", "現在"],
  anyMatch: ["any string that matches this pattern", "このパターンに一致する文字列"],
  goal: ["Goal", "目的文字列"],
  reverse: ["reverse", "反転"],
  empty: ["empty", "空"],
  moreLetters: [(n) => `… and ${n} more`, (n) => `… ほか ${n} 個`],
  pickRule: ["Pick a rule.", "規則を選んでください。"],
  pickPlace: ["Pick a place.", "場所を選んでください。"],
  applyAt: [(n) => `Apply at block ${n}`, (n) => `${n} 番目のブロックに適用`],
  applyToAll: ["Apply to the whole string", "全体に適用"],
  usesLeft: [(n) => `${n} left`, (n) => `残り ${n}`],
  played: [(n) => `${counted(n, "move")} made`, (n) => `手数：${n}`],
  hint: ["Hint", "ヒント"],
  takeBack: ["Take back", "1 手戻す"],
  undoRestart: ["Undo restart", "続きに戻す"],
  restart: ["Restart", "最初から"],
  won: [
    (n) => `You reached the goal in ${counted(n, "move")}!`,
    (n) => `${n} 手でクリアしました！`,
  ],
  leftmost: ["A rule applies only at its leftmost match.", "規則は左端の一致にだけ使えます。"],
  stuck: ["No move is left. Take one back, or restart.", "もう打てる手がありません。戻すか、最初からやり直してください。"],
};
