// The page that `convert --to html` writes: a pack's levels, to be played with no server.

import { assignLooks, setPalette } from "./blocks.js";
import { BOARD_WORDS } from "./board-words.js";
import { focusBoard, setUpBoard, showBoard, showForecast, windBy } from "./board.js";
import { bindShortcuts, byId, element, giveFocus, reveal, roveWithArrows } from "./dom.js";
import { automata, isWon, places } from "./game.js";
import { areGamesKept, gameOf, positionIn } from "./games.js";
import { PACK_WORDS } from "./pack-words.js";
import { onOtherTab, recall, remember } from "./storage.js";
import { addWords, showWords, switchLanguage, word } from "./words.js";

const pack = JSON.parse(byId("pack").textContent);
const bookmark = `pack.${document.title}`;
let current = Math.min(recall(bookmark) ?? 0, pack.levels.length - 1);
let hintsGiven = 0;

/** The fewest moves in which the player has won the level, or null. */
const bestOf = (level) => (isWon(level) ? 0 : gameOf(level).best);

function goToLevel(index) {
  remember(bookmark, (current = index));
  hintsGiven = 0;
  showPack();
  focusBoard();
  byId("level-name").parentElement.scrollIntoView({ block: "nearest" });
}

/** The level after this one, or after the last the first that is unsolved; else -1. */
function levelToPlayNext() {
  if (current + 1 < pack.levels.length) return current + 1;
  return pack.levels.findIndex((level) => bestOf(level) === null);
}

function showPack() {
  const level = pack.levels[current];
  const now = positionIn(level);
  const standing = [
    word("levelOf", current + 1, pack.levels.length),
    level.par !== null && word("parIs", level.par),
    word("bestIs", bestOf(level) ?? "–"),
  ];
  assignLooks(level);
  showWords();
  showBoard(level);
  showForecast(...describePosition(level, now));
  showLevels();
  byId("standing").textContent = standing.filter(Boolean).join(" · ");
  byId("level-name").textContent = level.name;
  byId("previous").disabled = current === 0;
  byId("next").disabled = current === pack.levels.length - 1;
  byId("onward").hidden = !isWon(now) || levelToPlayNext() < 0;
  byId("unkept").hidden = areGamesKept();
  showHints(level.hints ?? []);
}

function showHints(hints) {
  byId("hint").hidden = !hints.length;
  byId("hint").disabled = hintsGiven === hints.length;
  byId("hints").replaceChildren(...hints.slice(0, hintsGiven).map((hint) => element("li", {}, hint)));
}

function giveHint() {
  hintsGiven++;
  showPack();
  byId("hints").scrollIntoView({ block: "nearest" });
  if (byId("hint").disabled) focusBoard();
}

/** Wherever the focus is, an arrow key leads to the board. */
function catchArrows(event) {
  if (!event.key.startsWith("Arrow") || event.altKey || event.defaultPrevented) return;
  event.preventDefault();
  const next = document.querySelector("#position button, #onward:not([hidden])");
  if (next) next.focus();
  else focusBoard();
}

function describePosition(level, now) {
  const [{ par }, { made }] = [level, gameOf(level)];
  if (isWon(now)) {
    const score = par !== null && word(["underPar", "onPar", "overPar"][Math.sign(made - par) + 1], par);
    const isOver = pack.levels.every((each) => bestOf(each) !== null);
    return ["good", [word("won", made), score, isOver && word("allSolved")].filter(Boolean).join(" ")];
  }
  if (now.rules.every((_, number) => !places(now, number).length)) return ["bad", word("stuck")];
  return ["plain", par === null ? word("aim") : word("aimWithin", par)];
}

function showLevels() {
  const buttons = byId("levels").children;
  let solved = 0;
  pack.levels.forEach((level, index) => {
    const [button, best] = [buttons[index], bestOf(level)];
    button.setAttribute("aria-current", index === current);
    button.tabIndex = index === current ? 0 : -1;
    if (best === null) return;
    button.dataset.mark = level.par !== null && best <= level.par ? "★" : "✓";
    solved++;
  });
  reveal(byId("levels"), buttons[current]);
  byId("solved").textContent = word("solvedOf", solved, pack.levels.length);
  byId("progress").value = solved / pack.levels.length;
}

function startPack() {
  const onward = byId("onward");
  addWords(BOARD_WORDS, PACK_WORDS);
  setPalette(pack.palette);
  pack.automata.forEach((entry) => automata.set(...entry));
  setUpBoard(() => {
    showPack();
    if (!onward.hidden) giveFocus(onward);
  }, element("button", { id: "hint", "data-word": "hint", onclick: giveHint }));
  pack.levels.forEach(({ name }, index) => {
    const onclick = () => goToLevel(index);
    byId("levels").append(element("button", { title: name, onclick }, `${index + 1}`));
  });
  roveWithArrows(byId("levels"));
  onward.onclick = () => goToLevel(levelToPlayNext());
  byId("previous").onclick = () => goToLevel(current - 1);
  byId("next").onclick = () => goToLevel(current + 1);
  byId("language").onclick = () => {
    switchLanguage();
    showPack();
  };
  bindShortcuts(windBy);
  document.addEventListener("keydown", catchArrows);
  onOtherTab(showPack);
  byId("help-par").hidden = byId("stars").hidden = pack.levels.every(({ par }) => par === null);
  showPack();
  focusBoard();
}

startPack();
