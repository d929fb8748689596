// Steps through the chain that the solver found. Each rule stands between the string that it
// takes from and the string that it writes.

import { markSide, ruleView, stringView } from "./blocks.js";
import { byId, element, reveal } from "./dom.js";
import { span } from "./game.js";

let shown = {};
let step = 0;

export function setUpStepper() {
  byId("step").oninput = ({ target }) => follow(Number(target.value));
  byId("step-back").onclick = () => follow(step - 1);
  byId("step-on").onclick = () => follow(step + 1);
}

export function showStepper(result, { rules }) {
  byId("stepper").hidden = !result?.chain;
  if (!result?.chain) return byId("chain").replaceChildren();
  if (result !== shown.result) step = Math.min(1, result.steps);
  shown = { result, rules };
  Object.assign(byId("step"), { min: Math.min(1, result.steps), max: result.steps });
  byId("chain").replaceChildren(...result.chain.map(row));
  goTo(step);
}

function row(string, index) {
  const rule = shown.rules[shown.result.moves[index - 1]?.rule];
  return element(
    "li",
    { onclick: () => goTo(index) },
    rule && element("span.via", {}, element("span.ordinal", {}, `${index}`), ruleView(rule)),
    stringView(string),
  );
}

/** Goes to a move, and scrolls the page as little as shows it. */
function follow(wanted) {
  goTo(wanted);
  byId("chain").querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
}

/** Picks out one move: the blocks that it takes, its rule, and the blocks that it writes. */
function goTo(wanted) {
  const { result } = shown;
  markMove(false);
  step = Math.min(Math.max(1, wanted), result.steps);
  markMove(true);
  byId("step").value = step;
  byId("step").setAttribute("aria-valuetext", `${step}: ${result.chain[step]}`);
  byId("step-count").textContent = `${step} / ${result.steps}`;
}

function markMove(isOn) {
  const move = shown.result.moves[step - 1];
  if (!move) return;
  const list = byId("chain");
  const { left, right } = shown.rules[move.rule];
  const [before, after] = [list.children[step - 1], list.children[step]];
  before.classList.toggle("before", isOn);
  after.ariaCurrent = isOn ? "step" : null;
  markSide(before.lastChild, "aimed", isOn ? span(left, move.position) : undefined);
  markSide(after.lastChild, "written", isOn ? span(right, move.position) : undefined);
  if (isOn) [after, before.lastChild, after].forEach((part) => reveal(list, part));
}
