// A game in progress: its moves, and whether it can still be won.

import { solve } from "./api.js";
import { stringView } from "./blocks.js";
import { roveWithArrows, showChoices, showPosition } from "./board.js";
import { byId } from "./dom.js";
import { afterMove, puzzleKey, span, unfinishedSwap } from "./game.js";
import { recall, remember } from "./storage.js";
import { doc, level } from "./store.js";
import { word } from "./words.js";

let game = recall("game") ?? { key: null, moves: [] };
let picked = null;
let hinted;
let forecast = { key: null };
let work = new AbortController();

const position = () => game.moves.reduce(afterMove, level());

export function setUpPlay() {
  byId("take-back").onclick = () => setMoves(game.moves.slice(0, -1));
  byId("restart").onclick = () => setMoves([]);
  byId("hint").onclick = () => pick(forecast.result.moves[0].rule, forecast.result.moves[0].position);
  byId("play").onkeydown = ({ key }) => {
    if (key === "Escape" && picked !== null) pick(picked);
  };
  ["position", "choices"].map(byId).forEach(roveWithArrows);
}

export function showPlay() {
  const playable = !doc().unread && unfinishedSwap(level()) < 0;
  byId("game").hidden = !playable;
  byId("no-game").hidden = playable;
  if (game.key !== puzzleKey(level())) {
    game = { key: puzzleKey(level()), moves: [] };
    [picked, hinted] = [null, undefined];
  }
  if (!playable || byId("play").hidden) return stopLooking();
  const now = position();
  const last = game.moves.at(-1);
  const written = last && span(now.rules[last.rule].right, last.position);
  showPosition(now, { picked, hinted, written }, (place) => {
    setMoves([...game.moves, { rule: picked, position: place }]);
  });
  showChoices(now, picked, (number) => pick(number));
  byId("target").replaceChildren(stringView(now.goal));
  byId("prompt").textContent = word(picked === null ? "pickRule" : "pickPlace");
  byId("played").textContent = word("played", game.moves.length);
  byId("take-back").disabled = byId("restart").disabled = !game.moves.length;
  if (forecast.key !== puzzleKey(now)) lookAhead(now);
  showForecast(now);
}

/** Picks a rule, or puts it down again. A hint picks one and names its place too. */
function pick(number, place) {
  picked = number === picked && place === undefined ? null : number;
  hinted = place;
  showPlay();
  const view = byId("position");
  const offered = view.querySelector(".hinted") ?? view.querySelector("button");
  (offered ?? byId("choices").children[number])?.focus();
}

function setMoves(moves) {
  game = { ...game, moves };
  [picked, hinted] = [null, undefined];
  remember("game", game);
  showPlay();
  // The button that was pressed may be gone or disabled now.
  const { activeElement } = document;
  if (activeElement === document.body || activeElement.disabled) {
    const next = byId("choices").querySelector("button:enabled") ?? byId("forecast");
    next.focus({ preventScroll: true });
  }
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
    showForecast(now);
  }
  try {
    const isFinal = ({ verdict }) => verdict !== "unknown";
    await solve(now, signal, isFinal, (result, final) => report({ result, busy: !final }));
  } catch (error) {
    if (!signal.aborted) report({ error: error.message });
  }
}

function showForecast(now) {
  const [tone, text] = describeForecast(now);
  byId("forecast").dataset.tone = tone;
  byId("forecast").textContent = text;
  byId("hint").disabled = !forecast.result?.steps;
}

function describeForecast(now) {
  const { result, busy, error } = forecast;
  if (now.start === now.goal) return ["good", word("won", game.moves.length)];
  if (busy) return ["busy", word("checking")];
  if (result?.verdict === "unsolvable") return ["bad", word("lost")];
  if (result?.verdict === "shortest") return ["plain", word("winnable", result.steps)];
  if (result?.verdict === "solvable") return ["plain", word("winnableWithin", result.steps)];
  return ["unsure", error ?? word("unsureOfWin")];
}
