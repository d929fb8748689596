// Play in the editor: the board, with the solver's word on whether the game can still be won.

import { askInStages, automatonOf, wordsOf } from "./api.js";
import { pickRule, setUpBoard, showBoard, showForecast } from "./board.js";
import { byId, element } from "./dom.js";
import { automata, hasPattern, isWon, puzzleKey } from "./game.js";
import { gameOf, positionIn } from "./games.js";
import { flawOf } from "./levels.js";
import { level, onOwnEdit } from "./store.js";
import { inLanguage, word } from "./words.js";

let forecast = { key: null };
let work = new AbortController();
let listener = () => {};
let isAtBoard = null; // Whether the user was last at the board or at the level; null if at neither.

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

/** Starts to follow where the user is at work. */
export function watchAttention() {
  onOwnEdit(() => (isAtBoard = false));
  ["focusin", "click"].forEach((type) => document.addEventListener(type, noteAttention));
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

/** Whether undo and redo are meant for the game. Then they never reach a level. */
export const isForGame = () => isPlaying() && (isAtBoard ?? gameOf(level()).moves.length > 0);

function noteAttention({ target }) {
  const before = isAtBoard;
  if (target.closest?.("#trying")) isAtBoard = true;
  else if (target.closest?.("#editing")) isAtBoard = false;
  else if (target.closest?.("#shelf")) isAtBoard = null;
  if (isAtBoard !== before && isPlaying()) listener();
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
    await askInStages("solve", { ...now, answer: null, must_use: [] }, signal, isFinal, take);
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
