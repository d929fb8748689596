// The words of the editor, in English and Japanese.

import { counted } from "./words.js";

export const EDITOR_WORDS = {
  goPlay: ["▶ Play", "▶ プレイ"],
  new: ["New level", "新しい問題"],
  open: ["Open", "開く"],
  save: ["Save", "保存"],
  saveAll: ["Save pack", "問題集を保存"],
  saveLevel: ["Save level", "この問題を保存"],
  examples: ["Examples", "例題"],
  undo: ["Undo", "元に戻す"],
  redo: ["Redo", "やり直す"],
  close: ["Close", "閉じる"],
  retry: ["Try again", "再試行"],
  noServer: [
    "The server does not answer. Start chainproof serve again; your work is kept.",
    "サーバーに接続できません。chainproof serve を起動し直してください。編集内容は残っています。",
  ],
  noStorage: [
    "The browser cannot store this draft. Save it before you close the page, or discard other drafts to make room.",
    "この下書きをブラウザに保存できません。ページを閉じる前にファイルに保存するか、ほかの下書きを破棄して空きを作ってください。",
  ],
  pageFault: [(detail) => `Internal fault: ${detail}`, (detail) => `内部エラー：${detail}`],
  fileTooLarge: [
    (name, most) => `${name} is larger than the editor's limit of ${most} MiB. Split it.`,
    (name, most) => `${name} はエディターの上限（${most} MiB）を超えています。分割してください。`,
  ],
  notSaved: ["Nothing was saved.", "保存できませんでした。"],
  notSavedFor: [
    (n, name) => `Nothing was saved, because of level ${n}, “${name}”.`,
    (n, name) => `第 ${n} 問「${name}」が原因で、保存できませんでした。`,
  ],

  drafts: ["Drafts", "下書き"],
  aboutDrafts: [
    "This browser keeps each file that you open, with its edits.",
    "開いたファイルは、編集内容とともにこのブラウザに残ります。",
  ],
  newPack: ["New pack", "新しい問題集"],
  unsaved: ["not saved", "未保存"],
  discard: [(title) => `Discard ${title}`, (title) => `${title} を破棄`],
  reallyDiscard: [
    (title) => `${title} has edits that were not saved. Discard them?`,
    (title) => `${title} には未保存の編集があります。破棄しますか？`,
  ],

  levels: ["Levels", "問題一覧"],
  levelCount: [(n) => counted(n, "level"), (n) => `${n} 問`],
  addLevel: ["+ Level", "＋ 問題"],
  copyLevel: ["Copy", "複製"],
  levelUp: ["Move the level up", "問題を上へ"],
  levelDown: ["Move the level down", "問題を下へ"],
  deleteLevel: ["Delete the level", "問題を削除"],
  unfinished: ["Unfinished", "書きかけ"],
  hasShortcut: ["Shortcut", "抜け道"],
  hasWrongAnswer: ["Wrong answer", "答えに誤り"],
  hasLowPar: ["Par too low", "想定手数不足"],
  hasTypo: ["Typo?", "誤字？"],
  measures: [
    (choices, losing, chance) => `${choices} choices · ${losing} lose · luck ${chance}`,
    (choices, losing, chance) => `選択肢 ${choices}・敗着 ${losing}・偶然 ${chance}`,
  ],
  aboutMeasures: [
    (choices, losing, chance) =>
      `Choices for each move: ${choices}\nShare of them that lose: ${losing}\n` +
      `A random player's chance to win in the fewest moves: ${chance}\n` +
      "These are measures, not ratings by people. ~ marks one that is sampled or not proved.",
    (choices, losing, chance) =>
      `1 手あたりの選択肢：${choices}\nそのうち負けになる割合：${losing}\n` +
      `でたらめに打って最短でクリアする確率：${chance}\n` +
      "これは計測値で、人による評価ではありません。~ は標本による値か、未証明の値です。",
  ],

  blocks: ["Blocks", "ブロック"],
  text: ["Text", "テキスト"],
  levelText: ["Level text", "問題のテキスト"],
  start: ["Start", "元文字列"],
  start_pattern: ["Start pattern", "元パターン"],
  goal_pattern: ["Goal pattern", "目的パターン"],
  startIsPattern: ["The start is a pattern", "元文字列をパターンにする"],
  goalIsPattern: ["The goal is a pattern", "目的文字列をパターンにする"],
  aboutPatterns: [
    "A pattern matches whole strings. It may have . [ab] [^a] ( ) | * + ? {n,m}.",
    "パターンは文字列全体と照合されます。使える記号： . [ab] [^a] ( ) | * + ? {n,m}",
  ],
  readAsPattern: ["Read the goal as a pattern", "パターンに切り替える"],
  rules: ["Rules", "変換規則"],
  rule: [(n) => `Rule ${n}`, (n) => `規則 ${n}`],
  limit: ["Limit", "回数"],
  name: ["Name", "名前"],
  par: ["Par", "想定手数"],
  matchFirst: ["Leftmost match only", "左端の一致のみ"],
  addRewrite: ["+ Rule", "＋ 規則"],
  addReverse: ["+ Reversal", "＋ 反転"],
  addSwap: ["+ Swap", "＋ 入れ替え"],
  reverseAll: ["Reverse the whole string", "全体を左右反転"],
  leftOf: [(n) => `Left side of rule ${n}`, (n) => `規則 ${n} の左辺`],
  rightOf: [(n) => `Right side of rule ${n}`, (n) => `規則 ${n} の右辺`],
  limitOf: [(n) => `Limit of rule ${n}`, (n) => `規則 ${n} の回数制限`],
  remove: [(n) => `Remove rule ${n}`, (n) => `規則 ${n} を削除`],
  tray: ["Blocks to insert", "挿入するブロック"],
  trayHelp: ["Type, or pick:", "入力または選択："],
  insert: [(letter) => `Insert ${letter}`, (letter) => `${letter} を挿入`],
  erase: ["Erase", "1 つ消す"],
  moreRules: [
    (n) => `${counted(n, "more rule")}: edit those as text.`,
    (n) => `ほか ${n} 個の規則はテキストで編集してください。`,
  ],
  behindText: [
    "The text cannot be read yet, so the blocks are locked.",
    "テキストをまだ読み取れないため、ブロックは編集できません。",
  ],
  mendText: ["Mend the text", "テキストを直す"],
  answer: ["Answer", "答え"],
  mustUse: ["Must use", "必須規則"],
  aboutMustUse: ["Add a rule that every solution must use", "どの解でも使わなければならない規則を追加"],
  addMustUse: ["+ Pick a rule", "＋ 規則を選ぶ"],
  dropMustUse: ["Make this rule optional", "この規則を必須から外す"],
  mayBeBypassed: [
    "Whether every solution has the rules that it must use is undecided.",
    "どの解も必須規則を使うかどうかは未確定です。",
  ],
  notation: [
    "ab->c rewrites, ab-> deletes, <=> reverses, a<=>b swaps, and [2] limits a rule.",
    "ab→c は置換、ab→ は削除、⇔ は反転、a⇔b は入れ替え、[2] は回数制限です。",
  ],

  checking: ["Checking…", "確認中…"],
  noVerdict: ["No verdict", "判定できません"],
  unknown: ["Undecided", "未確定"],
  unsolvable: ["Unsolvable", "解けません"],
  solvableIn: [(n) => `Solvable in ${counted(n, "move")}`, (n) => `${n} 手で解けます`],
  proved: [
    "Proved shortest: no chain has fewer moves.",
    "これより短い手順がないことを証明しました。",
  ],
  trivial: ["The start is a goal already.", "元文字列がすでに目的文字列です。"],
  stillLooking: [
    (n) => `No chain has fewer than ${counted(n, "move")}. Still searching…`,
    (n) => `${n} 手未満の手順はありません。探索を続けています…`,
  ],
  gaveUp: [
    (n) => `No chain has fewer than ${counted(n, "move")}. The search could prove no more.`,
    (n) => `${n} 手未満の手順はありません。それ以上は証明できませんでした。`,
  ],
  shortcut: [
    (par) => `That is a shortcut: par is ${par}.`,
    (par) => `想定手数（${par} 手）より短い抜け道があります。`,
  ],
  beatsAnswer: [
    (n) => `That is a shortcut: the intended answer has ${counted(n, "move")}.`,
    (n) => `想定した答え（${n} 手）より短い抜け道があります。`,
  ],
  takeChain: ["Use the solver's chain", "見つかった手順を答えにする"],
  dropAnswer: ["Remove the answer", "答えを削除"],
  gameLost: ["This game is lost", "このプレイは手詰まりです"],
  fromStart: [
    (n) => `From its start, the level takes ${counted(n, "move")}.`,
    (n) => `最初からなら ${n} 手でクリアできます。`,
  ],
  badLimit: [
    (n, text) => `The limit of rule ${n} must be a whole number, not ${text}.`,
    (n, text) => `規則 ${n} の回数「${text}」は 0 以上の整数にしてください。`,
  ],
  badPar: [
    (text) => `Par must be a whole number of moves, not ${text}.`,
    (text) => `想定手数「${text}」は 0 以上の整数にしてください。`,
  ],
  parTooLow: [
    (par) => `Par ${par} cannot be reached.`,
    (par) => `想定手数（${par} 手）では解けません。`,
  ],
  unfinishedSwap: [
    (n) => `Rule ${n} is a swap, and needs one letter on each side.`,
    (n) => `規則 ${n} は入れ替えです。両辺に 1 文字ずつ入れてください。`,
  ],

  solution: ["Solution", "解答"],
  noChain: ["A chain appears here once one is found.", "手順が見つかるとここに表示されます。"],
  move: ["Move", "手"],
  moves: [(n) => counted(n, "move"), (n) => `${n} 手`],
  previous: ["Previous move", "前の手"],
  next: ["Next move", "次の手"],
  taken: ["taken", "取るブロック"],
  written: ["written", "書いたブロック"],
  insertedHere: ["inserted here", "ここに挿入"],
  deletedHere: ["deleted here", "ここを削除"],
  repairs: ["Repairs", "修正案"],
  pickRepair: [
    "Each of these edits makes the level solvable. Pick one to make it.",
    "どれか 1 つで解けるようになります。選ぶと適用されます。",
  ],
  seekingRepairs: ["Looking for repairs…", "修正案を探しています…"],
  noRepair: [
    "No edit of one letter or one limit makes this level solvable.",
    "1 文字または 1 つの回数制限の変更では解けるようになりません。",
  ],
  repairsCutShort: [
    "Some edits were not decided in time.",
    "時間内に判定できなかった変更もあります。",
  ],
  findHarder: ["Find a harder start", "より難しい元文字列を探す"],
  seekingHarder: ["Looking for a harder start…", "より難しい元文字列を探しています…"],
  pickHarder: ["Pick a start to use it.", "選ぶと元文字列が置き換わります。"],
  seekingTightening: ["Looking for edits that close the shortcut…", "抜け道をふさぐ変更を探しています…"],
  fewestEdits: [
    (n) => `It takes ${counted(n, "edit")} to close every shortcut. Click to make ${n === 1 ? "it" : "them"}.`,
    (n) => `最少 ${n} か所の変更で抜け道をすべてふさげます。選ぶと適用されます。`,
  ],
  someEdits: [
    () => "This closes every shortcut, though fewer edits may do. Click to make it.",
    (n) => `${n} か所の変更で抜け道をすべてふさげます（最少とは限りません）。選ぶと適用されます。`,
  ],
  noTightening: ["It takes a larger change.", "もっと大きな変更が必要です。"],
  tighteningCutShort: ["No edits that close it were found.", "抜け道をふさぐ変更は見つかりませんでした。"],

  play: ["Play", "プレイ"],
  noGame: ["Finish editing the level first.", "先に問題の編集を終えてください。"],
  noStartToPlay: [
    "The start is a pattern, so there is no one string to play from.",
    "元文字列がパターンのため、プレイを始める文字列が決まりません。",
  ],
  lost: ["This position can no longer be won.", "この局面からはもうクリアできません。"],
  winnable: [
    (n) => `The goal is ${counted(n, "move")} away.`,
    (n) => `あと ${n} 手でクリアできます。`,
  ],
  winnableWithin: [
    (n) => `The goal is at most ${counted(n, "move")} away.`,
    (n) => `あと ${n} 手以内でクリアできます。`,
  ],
  unsureOfWin: [
    "Whether this position can be won is undecided.",
    "この局面からクリアできるかどうかは未確定です。",
  ],
};
