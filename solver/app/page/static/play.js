// Play in the editor: the board, with the solver's word on whether the game can still be won.

import { askInStages, automatonOf, wordsOf } from "./api.js";
import { pickRule, setUpBoard, showBoard, showForecast } from "./board.js";
import { byId, element } from "./dom.js";
import { automata, hasPattern, isWon, puzzleKey } from "./game.js";
import { gameOf, positionIn } from "./games.js";
import { flawOf } from "./levels.js";
import { editedAt, level } from "./store.js";
import { inLanguage, word } from "./words.js";

let forecast = { key: null };
let work = new AbortController();
let listener = () => {};

const isPlaying = () => !byId("play").hidden && !obstacle();

/** Why the level cannot be played now, if it cannot. */
function obstacle() {
  if (level().unread || flawOf(level())) return word("noGame");
  if (hasPattern(level(), "start")) return word("noStartToPlay");
  if (!lacksAutomaton()) return null;
  return forecast.error ? inLanguage(forecast.error) : word("checking");
}

const lacksAutomaton = () => hasPattern(level(), "goal") && !automata.has(level().goal_pattern);

export const isGameLost = () => forecast.result?.verdict === "unsolvable" && gameOf(level()).made > 0;

/** `onNews` is called when the game or its forecast changes. */
export function setUpPlay(onNews) {
  listener = onNews;
  const onclick = () => pickRule(forecast.result.moves[0].rule, forecast.result.moves[0].position);
  setUpBoard(showPlay, element("button", { id: "hint", "data-word": "hint", onclick }));
}

export function showPlay({ again = false } = {}) {
  if (again || byId("play").hidden) stopLooking();
  byId("game").hidden = !isPlaying();
  byId("no-game").hidden = isPlaying();
  if (isPlaying()) {
    const now = positionIn(level());
    showBoard(level());
    if (forecast.key !== puzzleKey(now)) lookAhead(now);
    showOutlook(now);
  } else {
    if (byId("play").hidden || !lacksAutomaton()) stopLooking();
    else if (forecast.key !== level().goal_pattern) fetchAutomaton(level().goal_pattern);
    listener();
  }
  byId("no-game").textContent = obstacle();
}

async function fetchAutomaton(pattern) {
  stopLooking();
  const { signal } = (work = new AbortController());
  forecast = { key: pattern };
  try {
    automata.set(pattern, await automatonOf(pattern, signal));
  } catch (error) {
    if (signal.aborted) return;
    forecast.error = wordsOf(error);
  }
  showPlay();
}

/** Whether undo (-1) or redo (1) is meant for the game, and not for the level. */
export function isForGame(by) {
  if (!isPlaying()) return false;
  const { moves, made, at } = gameOf(level());
  const focused = document.activeElement;
  if (editedAt() > at && !byId("play").contains(focused) && focused !== document.body) return false;
  // Once all moves are taken back, one Ctrl-Z too many on the board must not change the level.
  if (by < 0) return made > 0 || (moves.length > 0 && byId("play").contains(focused));
  return made < moves.length;
}

function stopLooking() {
  work.abort();
  forecast = { key: null };
}

async function lookAhead(now) {
  stopLooking();
  const { signal } = (work = new AbortController());
  const key = puzzleKey(now);
  forecast = { key, busy: true };
  function report(news) {
    forecast = { key, ...news };
    showOutlook(now);
  }
  try {
    const isFinal = ({ verdict }) => verdict !== "unknown";
    const take = (result, final) => report({ result, busy: !final });
    await askInStages("solve", { ...now, answer: null }, signal, isFinal, take);
  } catch (error) {
    if (!signal.aborted) report({ error: wordsOf(error) });
  }
}

function showOutlook(now) {
  showForecast(...describeForecast(now));
  byId("hint").disabled = !forecast.result?.steps;
  listener();
}

function describeForecast(now) {
  const { result, busy, error } = forecast;
  if (isWon(now)) return ["good", word("won", gameOf(level()).made)];
  if (busy) return ["busy", word("checking")];
  if (result?.verdict === "unsolvable") return ["bad", word("lost")];
  if (result?.verdict === "shortest") return ["plain", word("winnable", result.steps)];
  if (result?.verdict === "solvable") return ["plain", word("winnableWithin", result.steps)];
  return ["unsure", error ? inLanguage(error) : word("unsureOfWin")];
}
