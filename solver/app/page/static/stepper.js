// Steps through the chain that the solver found.

import { mark, ruleView, stringView } from "./blocks.js";
import { byId, element } from "./dom.js";
import { span } from "./game.js";

let shown = {};
let step = 0;

export function setUpStepper() {
  byId("step").oninput = ({ target }) => goTo(Number(target.value));
  byId("step-back").onclick = () => goTo(step - 1);
  byId("step-on").onclick = () => goTo(step + 1);
}

export function showStepper(result, { rules }) {
  byId("stepper").hidden = !result?.chain;
  if (!result?.chain) return byId("chain").replaceChildren();
  if (result !== shown.result) step = 0;
  shown = { result, rules };
  byId("step").max = result.steps;
  byId("chain").replaceChildren(...result.chain.map(row));
  goTo(step);
}

function row(string, index) {
  const move = shown.result.moves[index - 1];
  const rule = shown.rules[move?.rule];
  return element(
    "li",
    { onclick: () => goTo(index) },
    element("span.ordinal", {}, `${index}`),
    mark(stringView(string), "written", move && span(rule.right, move.position)),
    move && ruleView(rule),
  );
}

/** Picks out a row, and in it the blocks that the next move takes. */
function goTo(wanted) {
  const { result, rules } = shown;
  const list = byId("chain");
  list.children[step].removeAttribute("aria-current");
  mark(list.children[step], "aimed");
  step = Math.max(0, Math.min(wanted, result.steps));
  const [current, next] = [list.children[step], result.moves[step]];
  current.setAttribute("aria-current", "step");
  mark(current.children[1], "aimed", next && span(rules[next.rule].left, next.position));
  list.scrollTop = current.offsetTop - (list.clientHeight - current.clientHeight) / 2;
  byId("step").value = step;
  byId("step").setAttribute("aria-valuetext", `${step}: ${result.chain[step]}`);
  byId("step-count").textContent = `${step} / ${result.steps}`;
}
