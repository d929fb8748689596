// Lists the edits that would mend the level. One click makes one.

import { mark, ruleView, stringView } from "./blocks.js";
import { byId, element } from "./dom.js";
import { lettersOf } from "./game.js";
import { editLevel, level } from "./store.js";
import { word } from "./words.js";

const MOST_SHOWN = 100;

export function showRepairs({ result, repairs = [], repairing, complete, error }) {
  const list = byId("repair-list");
  const focused = [...list.querySelectorAll("button")].indexOf(document.activeElement);
  byId("repairs").hidden = result?.verdict !== "unsolvable";
  const found = repairs.length ? word("pickRepair") : complete && word("noRepair");
  const rest = repairing ? word("seekingRepairs") : !complete && (error ?? word("repairsCutShort"));
  byId("repairs-note").textContent = [found, rest].filter(Boolean).join(" ");
  list.replaceChildren(...repairs.slice(0, MOST_SHOWN).map(repairRow));
  list.querySelectorAll("button")[focused]?.focus();
}

function repairRow({ part, number, after, steps, verdict }) {
  const isRule = part === "rule";
  const before = isRule ? level().rules[number] : level()[part];
  const [was, now] = (isRule ? ruleChange : stringChange)(before, after);
  was.classList.add("before");
  function onclick() {
    editLevel(isRule ? { rules: level().rules.with(number, after) } : { [part]: after });
    byId("solution-tab").focus({ preventScroll: true });
  }
  const button = element(
    "button.repair",
    { onclick },
    element("span.what.faint", {}, isRule ? word("rule", number) : word(part)),
    element("span.change.small", {}, was, element("span.faint", {}, "▸"), now),
    element("span.steps", {}, (verdict === "shortest" ? "" : "≤ ") + word("moves", steps)),
  );
  return element("li", {}, button);
}

function stringChange(before, after) {
  return marked([before, after].map(stringView), before, after, 0);
}

function ruleChange(before, after) {
  const views = [before, after].map(ruleView);
  if (before.limit !== after.limit) {
    [before, after].forEach(({ limit }, i) => views[i].append(element("b", {}, `[${limit}]`)));
    return views;
  }
  if (before.left !== after.left) return marked(views, before.left, after.left, 0);
  return marked(views, before.right, after.right, lettersOf(before.left).length);
}

/** Underlines the one letter by which two strings differ, in whichever of them has it. */
function marked(views, before, after, offset) {
  const sides = [before, after].map(lettersOf);
  let at = 0;
  while (at < sides[0].length && sides[0][at] === sides[1][at]) at++;
  return views.map((view, i) => {
    const hasIt = sides[i].length >= sides[1 - i].length;
    return mark(view, "written", hasIt ? [offset + at, offset + at + 1] : undefined);
  });
}
