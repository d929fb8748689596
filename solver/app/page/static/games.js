// The games in progress. Each belongs to its puzzle, so no edit and no other level ends it.
//
// A game is {moves, made, at, best}: the first `made` moves are on the board, and the rest were
// taken back. `at` is when it last changed, and `best` the fewest moves that have won it. Right after a
// restart, `restartedAt` is what `made` was.

import { afterMove, isWon, puzzleKey } from "./game.js";
import { allTabs } from "./storage.js";

const NEW_GAME = { moves: [], made: 0, at: 0, best: null };
const unstored = new Map();

const storedAs = (level) => `game.${puzzleKey(level)}`;

export const gameOf = (level) =>
  unstored.get(storedAs(level)) ?? allTabs.get(storedAs(level)) ?? NEW_GAME;

/** Whether the browser has stored every game so far. */
export const areGamesKept = () => !unstored.size;

/** The level that is left to solve. */
export function positionIn(level, { moves, made } = gameOf(level)) {
  return moves.slice(0, made).reduce(afterMove, level);
}

export function makeMove(level, move) {
  const { moves, made } = gameOf(level);
  updateGame(level, { moves: [...moves.slice(0, made), move], made: made + 1 });
}

/** How many moves are on the board after an undo (-1) or a redo (1); null if there is none. */
export function madeAfter(level, by) {
  const { moves, made, restartedAt } = gameOf(level);
  if (by < 0 && restartedAt) return restartedAt;
  return made + by >= 0 && made + by <= moves.length ? made + by : null;
}

export function wind(level, by) {
  if (madeAfter(level, by) !== null) updateGame(level, { made: madeAfter(level, by) });
}

export const restart = (level) => updateGame(level, { made: 0, restartedAt: gameOf(level).made });

function updateGame(level, news) {
  const game = { ...gameOf(level), restartedAt: null, ...news, at: Date.now() };
  if (isWon(positionIn(level, game))) game.best = Math.min(game.made, game.best ?? Infinity);
  if (allTabs.set(storedAs(level), game)) unstored.delete(storedAs(level));
  else unstored.set(storedAs(level), game);
}

/** Takes in the one game that version 1 of the editor kept. */
export function adoptOldGame(old) {
  if (!old?.key || allTabs.get(`game.${old.key}`)) return;
  allTabs.set(`game.${old.key}`, { ...NEW_GAME, moves: old.moves, made: old.moves.length });
}
