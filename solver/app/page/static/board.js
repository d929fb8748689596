// The board on which a level is played, in the editor and in a pack: pick a rule, then a place.

import { MOST_BLOCKS, MOST_RULES, block, markSide, moreLetters } from "./blocks.js";
import { goalView, ruleView, voidBlock } from "./blocks.js";
import { byId, element, roveWithArrows } from "./dom.js";
import { isWon, lettersOf, places, puzzleKey, span } from "./game.js";
import { gameOf, makeMove, positionIn, windTo } from "./games.js";
import { word } from "./words.js";

let onBoard = null; // The level.
let shownKey = null; // Its position, as it was last drawn.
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
      "div.board",
      {},
      heading("now"),
      element("div.large", { id: "position", role: "group" }),
      heading("goal"),
      element("div.large", { id: "target" }),
    ),
    element("p", { id: "forecast", role: "status", tabIndex: -1 }),
    element("p.faint", { id: "prompt" }),
    element("div", { id: "choices" }),
    element(
      "div.tools",
      {},
      tool,
      button("take-back", "takeBack", () => windBy(-1)),
      button("restart", "restart", () => windBy(-gameOf(onBoard).made)),
      element("span.faint.end", { id: "played" }),
    ),
  );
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
  [onBoard, shownKey] = [level, puzzleKey(now)];
  showPosition(now, last && span(now.rules[last.rule].right, last.position));
  showChoices(now);
  buttons()[focused]?.focus({ preventScroll: true });
  byId("target").replaceChildren(goalView(now));
  const dialect = now.match === "first" ? ` ${word("leftmost")}` : "";
  byId("prompt").textContent = word(picked === null ? "pickRule" : "pickPlace") + dialect;
  byId("prompt").classList.toggle("idle", isWon(now));
  byId("played").textContent = word("played", game.made);
  byId("take-back").disabled = byId("restart").disabled = !game.made;
}

export function showForecast(tone, text) {
  byId("forecast").dataset.tone = tone;
  byId("forecast").textContent = text;
}

/** Takes back so many moves, if negative, or makes them again. */
export function windBy(moves) {
  changeGame(() => windTo(onBoard, gameOf(onBoard).made + moves));
}

/** Picks a rule, or puts it down again. A hint picks one and names its place too. */
export function pickRule(number, place) {
  picked = number === picked && place === undefined ? null : number;
  hinted = place;
  showBoard(onBoard);
  const view = byId("position");
  const offered = view.querySelector(".hinted") ?? view.querySelector("button");
  (offered ?? byId("choices").children[number])?.focus();
}

export function focusBoard() {
  const next = byId("choices").querySelector("button:enabled") ?? byId("forecast");
  next.focus({ preventScroll: true });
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
  // A reversal or a swap has no place, so its one button is the first block.
  const offered = new Map((picked === null ? [] : places(now, picked)).map((p) => [p ?? 0, p]));
  const blocks = letters.slice(0, MOST_BLOCKS).map(block);
  if (!letters.length || offered.has(blocks.length)) blocks.push(voidBlock());
  view.setAttribute("aria-label", now.start || word("empty"));
  view.replaceChildren(
    ...blocks.map((each, at) =>
      offered.has(at) ? placeButton(each, offered.get(at)) : element("span.cell", {}, each),
    ),
  );
  if (letters.length > MOST_BLOCKS) view.append(moreLetters(letters.length - MOST_BLOCKS));
  if (picked === null) markSide(view, "written", written);
}

function placeButton(content, place) {
  const side = span(onBoard.rules[picked].left, place);
  const label = place === null ? word("applyToAll") : word("applyAt", place + 1);
  const button = element(
    "button.cell",
    {
      "aria-label": label,
      onclick: () => changeGame(() => makeMove(onBoard, { rule: picked, position: place })),
      // Only the focus raises blocks, and it follows the mouse: Enter plays what is raised.
      onfocus: () => markSide(byId("position"), "aimed", side),
      onblur: () => markSide(byId("position"), "aimed"),
      onmousemove() {
        if (!document.activeElement.matches("input, textarea")) button.focus({ preventScroll: true });
      },
    },
    content,
    element("span.pointer", {}, "▲"),
  );
  button.classList.toggle("hinted", place === hinted);
  button.classList.toggle("between", side[0] === side[1]);
  return button;
}

function showChoices(now) {
  const buttons = now.rules.slice(0, MOST_RULES).map((rule, number) =>
    element(
      "button.small",
      {
        disabled: isWon(now) || !places(now, number).length,
        onclick: () => pickRule(number),
        "aria-pressed": number === picked,
      },
      ruleView(rule),
      element("span.faint", {}, rule.limit === null ? "∞" : word("usesLeft", rule.limit)),
    ),
  );
  byId("choices").replaceChildren(...buttons);
}
