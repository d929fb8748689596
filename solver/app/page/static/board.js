// The board on which a level is played, in the editor and in a pack: pick a rule, then a place.
//
// The buttons stand above all that grows or shrinks in a game, so no move shifts them.

import { MOST_BLOCKS, MOST_RULES, block, markSide, moreLetters } from "./blocks.js";
import { goalView, ruleView, voidBlock } from "./blocks.js";
import { byId, element, giveFocus, roveWithArrows } from "./dom.js";
import { isWon, lettersOf, places, puzzleKey, span } from "./game.js";
import { gameOf, madeAfter, makeMove, positionIn, restart, wind } from "./games.js";
import { word } from "./words.js";

let onBoard = null; // The level.
let shownKey = null; // Its position, as it was last drawn.
let roomFor = null;
let picked = null; // A rule's number.
let hinted; // The place that a hint points at.
let afterPlay = () => {};

/** Fills #game. `onPlay` must show the board again; `tool` is one more button for it. */
export function setUpBoard(onPlay, tool) {
  afterPlay = onPlay;
  const heading = (key) => element("h2", { "data-word": key });
  const button = (id, key, onclick) => element("button", { id, onclick, "data-word": key });
  byId("game").append(
    element(
      "div",
      { id: "game-tools" },
      element("button", { id: "take-back", onclick: () => windBy(-1) }),
      button("restart", "restart", () => changeGame(() => restart(onBoard))),
      tool,
    ),
    element("div.small", { id: "choices" }),
    element(
      "div.board",
      {},
      element(
        "div.board-head",
        {},
        heading("now"),
        element("p.faint", { id: "prompt" }),
        element("span.faint.end", { id: "played" }),
      ),
      element("div.large", { id: "position", role: "group" }),
      heading("goal"),
      element("div", { id: "target" }),
      element("p.faint", { id: "dialect", "data-word": "leftmost" }),
    ),
    element("p", { id: "forecast", role: "status", tabIndex: -1 }),
  );
  // The raised move is the focused one, so a press on a block must not take the focus away.
  byId("position").onmousedown = (event) => picked !== null && event.preventDefault();
  byId("game").onkeydown = ({ key }) => {
    if (key === "Escape" && picked !== null) pickRule(picked);
  };
  ["position", "choices"].map(byId).forEach(roveWithArrows);
}

export function showBoard(level) {
  const game = gameOf(level);
  const now = positionIn(level, game);
  const last = game.moves[game.made - 1];
  const buttons = () => [...byId("game").querySelectorAll("#position button, #choices button")];
  const isSame = puzzleKey(now) === shownKey;
  const focused = isSame ? buttons().indexOf(document.activeElement) : -1;
  if (!isSame) [picked, hinted] = [null, undefined];
  // The string keeps the room that it has once needed, or the page would scroll as it shrinks.
  const [view, room] = [byId("position"), `${puzzleKey(level)} ${innerWidth}`];
  view.style.minHeight = room === roomFor ? `${view.offsetHeight}px` : "";
  view.classList.toggle("roomy", level.rules.some((rule) => rule.kind === "rewrite" && !rule.left));
  roomFor = room;
  [onBoard, shownKey] = [level, puzzleKey(now)];
  showPosition(now, last && span(now.rules[last.rule].right, last.position));
  showChoices(now);
  buttons()[focused]?.focus({ preventScroll: true });
  byId("target").replaceChildren(goalView(now));
  byId("dialect").hidden = now.match !== "first";
  byId("prompt").textContent = word(picked === null ? "pickRule" : "pickPlace");
  byId("prompt").classList.toggle("idle", isWon(now));
  byId("played").textContent = word("played", game.made);
  byId("take-back").textContent = word(game.restartedAt ? "undoRestart" : "takeBack");
  byId("take-back").disabled = !canWind(-1);
  byId("restart").disabled = !game.made;
}

export function showForecast(tone, text) {
  byId("forecast").dataset.tone = tone;
  byId("forecast").textContent = text;
}

/** Undoes a move or a restart if `by` is -1, and makes a move again if it is 1. */
export const windBy = (by) => changeGame(() => wind(onBoard, by));
export const canWind = (by) => madeAfter(onBoard, by) !== null;

/** Picks a rule, or puts it down again. A hint picks one and names its place too. */
export function pickRule(number, place) {
  picked = number === picked && place === undefined ? null : number;
  hinted = place;
  showBoard(onBoard);
  const view = byId("position");
  const offered = view.querySelector(".hinted") ?? view.querySelector("button");
  const next = offered ?? byId("choices").children[number];
  next?.focus({ preventScroll: true });
  (offered?.parentElement ?? next)?.scrollIntoView({ block: "nearest" });
}

export function focusBoard() {
  giveFocus(byId("choices").querySelector("button:enabled") ?? byId("forecast"));
}

function changeGame(change) {
  change();
  [picked, hinted] = [null, undefined];
  afterPlay();
  // The button that was pressed may be gone or disabled now.
  const { activeElement: focused } = document;
  if (focused === document.body || focused.disabled) focusBoard();
}

function showPosition(now, written) {
  const view = byId("position");
  const letters = lettersOf(now.start);
  const offered = picked === null ? [] : places(now, picked);
  const isInsertion = offered.length > 0 && offered[0] !== null && !now.rules[picked].left;
  const blocks = letters.slice(0, MOST_BLOCKS).map(block);
  if (!letters.length || (isInsertion && offered.includes(blocks.length))) blocks.push(voidBlock());
  const cells = blocks.map((each) => element("span.cell", {}, each));
  // A reversal or a swap has no place, so its one button is under the first block.
  const moves = offered.filter((place) => cells[place ?? 0]).map(placeButton);
  moves.forEach(({ button, from }) => cells[from].append(button));
  if (!isInsertion) blocks.forEach((each, at) => offerBlock(each, moves.filter((m) => m.from <= at && at < m.to)));
  view.setAttribute("aria-label", now.start || word("empty"));
  view.replaceChildren(...cells);
  if (letters.length > MOST_BLOCKS) view.append(moreLetters(letters.length - MOST_BLOCKS));
  if (picked === null) markSide(view, "written", written);
}

/** Only the focus raises blocks, and it follows the mouse: Enter plays what is raised. */
function raise(button) {
  if (!document.activeElement.matches("input, textarea")) button.focus({ preventScroll: true });
}

/** A block makes the move that has raised it, or else the last of the `moves` that take it. */
function offerBlock(shown, moves) {
  if (!moves.length) return;
  const meant = () => (moves.find(({ button }) => button === document.activeElement) ?? moves.at(-1)).button;
  shown.parentElement.classList.add("offered");
  shown.parentElement.onmousemove = ({ target }) => target.closest("button") || raise(meant());
  shown.parentElement.onclick = ({ target }) => target.closest("button") || meant().click();
}

/** The button for a move, and the blocks [from, to) that the move takes. */
function placeButton(place) {
  const side = span(onBoard.rules[picked].left, place);
  const label = place === null ? word("applyToAll") : word("applyAt", place + 1);
  const button = element(
    "button.place",
    {
      "aria-label": label,
      onclick: () => changeGame(() => makeMove(onBoard, { rule: picked, position: place })),
      onfocus: () => markSide(byId("position"), "aimed", side),
      onblur: () => markSide(byId("position"), "aimed"),
      onmousemove: () => raise(button),
    },
    element("span.pointer", {}, "▲"),
  );
  button.classList.toggle("hinted", place === hinted);
  button.classList.toggle("between", side[0] === side[1]);
  return { button, from: side[0], to: side[1] };
}

/** It is as wide as the whole limit needs, so that no rule shifts when one is used. */
function usesView(left, limit) {
  if (limit === null) return element("span.faint", {}, "∞");
  const view = element("span.faint.uses", {}, word("usesLeft", left));
  view.style.setProperty("--digits", limit.length);
  return view;
}

function showChoices(now) {
  const buttons = now.rules.slice(0, MOST_RULES).map((rule, number) =>
    element(
      "button",
      {
        disabled: isWon(now) || !places(now, number).length,
        onclick: () => pickRule(number),
        "aria-pressed": number === picked,
      },
      ruleView(rule),
      usesView(rule.limit, onBoard.rules[number].limit),
    ),
  );
  const lengths = now.rules.map(({ left, right }) => (lettersOf(left).length || 1) + (lettersOf(right).length || 1));
  byId("choices").style.setProperty("--longest", Math.min(8, Math.max(4, ...lengths)));
  byId("choices").replaceChildren(...buttons);
}
