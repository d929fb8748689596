// Draws a position in play: its string with the places to pick, and the rules with their uses.

import { MOST_RULES } from "./block-editor.js";
import { MOST_BLOCKS, block, mark, moreLetters, ruleView, voidBlock } from "./blocks.js";
import { byId, element } from "./dom.js";
import { lettersOf, places, span } from "./game.js";
import { word } from "./words.js";

/** `picked` is a rule's number or null; `hinted` is the place that a hint points at. */
export function showPosition(position, { picked, hinted, written }, onPlace) {
  const view = byId("position");
  const letters = lettersOf(position.start);
  // A reversal or a swap has no place, so its one button stands under the first block.
  const offered = new Map((picked === null ? [] : places(position, picked)).map((p) => [p ?? 0, p]));

  function placeButton(place) {
    const aim = () => mark(view, "aimed", span(position.rules[picked].left, place));
    const label = place === null ? word("applyToAll") : word("applyAt", place + 1);
    const handlers = { onclick: () => onPlace(place), onfocus: aim, onmouseenter: aim };
    const button = element("button", { "aria-label": label, title: label, ...handlers }, "▲");
    button.classList.toggle("hinted", place === hinted);
    return button;
  }

  const blocks = letters.slice(0, MOST_BLOCKS).map(block);
  if (!letters.length || offered.has(blocks.length)) blocks.push(voidBlock());
  const cells = blocks.map((each, at) =>
    element("span.cell", {}, each, offered.has(at) && placeButton(offered.get(at))),
  );
  view.className = "large";
  view.setAttribute("role", "group");
  view.setAttribute("aria-label", position.start || word("empty"));
  view.replaceChildren(...cells);
  if (letters.length > MOST_BLOCKS) view.append(moreLetters(letters.length - MOST_BLOCKS));
  mark(view, "written", picked === null ? written : undefined);
}

export function showChoices(position, picked, onPick) {
  const won = position.start === position.goal;
  const buttons = position.rules.slice(0, MOST_RULES).map((rule, number) =>
    element(
      "button.small",
      {
        disabled: won || !places(position, number).length,
        onclick: () => onPick(number),
        "aria-pressed": number === picked,
      },
      ruleView(rule),
      element("span.faint", {}, rule.limit === null ? "∞" : word("usesLeft", rule.limit)),
    ),
  );
  byId("choices").replaceChildren(...buttons);
}

/** Lets the arrow keys move among the buttons of `group`. */
export function roveWithArrows(group) {
  group.addEventListener("keydown", (event) => {
    const by = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    if (!by) return;
    event.preventDefault();
    const buttons = [...group.querySelectorAll("button:enabled")];
    buttons.at((buttons.indexOf(event.target) + by) % buttons.length).focus();
  });
}
