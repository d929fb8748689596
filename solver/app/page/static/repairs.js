// Offers the edits that would mend the level, or close its shortcut. One click makes them.

import { mark, ruleView, stringView } from "./blocks.js";
import { hasShortcut } from "./checker.js";
import { byId, element } from "./dom.js";
import { lettersOf } from "./game.js";
import { commonEnds } from "./levels.js";
import { editLevel, level } from "./store.js";
import { inLanguage, word } from "./words.js";

const MOST_SHOWN = 100;

export function showRepairs({ result, repairs = [], repairing, complete, error }) {
  byId("repairs").hidden = result?.verdict !== "unsolvable";
  const found = repairs.length ? word("pickRepair") : complete && word("noRepair");
  const stop = error ? inLanguage(error) : word("repairsCutShort");
  const rest = repairing ? word("seekingRepairs") : !complete && stop;
  byId("repairs-note").textContent = [found, rest].filter(Boolean).join(" ");
  showOffers(byId("repair-list"), repairs.slice(0, MOST_SHOWN));
}

export function showTightening({ result, tightened, tightening, error }) {
  const { edits, complete, why_none: whyNone } = tightened ?? {};
  byId("tightening").hidden = !hasShortcut(result);
  let note = "";
  if (edits) note = word(complete ? "fewestEdits" : "someEdits", edits.length);
  else if (tightening) note = word("seekingTightening");
  else if (error) note = inLanguage(error);
  else if (whyNone) note = `${word(complete ? "noTightening" : "tighteningCutShort")} ${inLanguage(whyNone)}`;
  byId("tightening-note").textContent = note;
  showOffers(byId("tightening-list"), edits ? [tightened] : []);
}

/** An offer is {edits, steps, verdict}, and an edit {part, number, after}. */
function showOffers(list, offers) {
  const focused = [...list.querySelectorAll("button")].indexOf(document.activeElement);
  list.replaceChildren(...offers.map(offerRow));
  list.querySelectorAll("button")[focused]?.focus();
}

function offerRow({ edits, steps, verdict }) {
  function onclick() {
    const fields = { rules: [...level().rules] };
    for (const { part, number, after } of edits) {
      if (part === "rule") fields.rules[number] = after;
      else fields[part] = after;
    }
    editLevel(fields);
    byId("try-tabs").querySelector("[aria-selected=true]").focus({ preventScroll: true });
  }
  const button = element(
    "button.repair",
    { onclick },
    element("span.edits", {}, ...edits.flatMap(editView)),
    element("span.steps", {}, (verdict === "shortest" ? "" : "≤ ") + word("moves", steps)),
  );
  return element("li", {}, button);
}

function editView({ part, number, after }) {
  const isRule = part === "rule";
  const before = isRule ? level().rules[number] : level()[part];
  const [was, now] = (isRule ? ruleChange : stringChange)(before, after);
  was.classList.add("before");
  return [
    element("span.faint", {}, isRule ? word("rule", number) : word(part)),
    element("span.change.small", {}, was, element("span.faint", {}, "▸"), now),
  ];
}

function stringChange(before, after) {
  const views = [before, after].map(stringView);
  markDifference(views, before, after);
  return views;
}

function ruleChange(before, after) {
  const views = [before, after].map(ruleView);
  if (before.kind !== "reverse") {
    markDifference(views.map((view) => view.firstChild), before.left, after.left);
    markDifference(views.map((view) => view.lastChild), before.right, after.right);
  }
  if (before.limit !== after.limit) {
    [before, after].forEach(({ limit }, i) => views[i].append(element("b", {}, `[${limit ?? "∞"}]`)));
  }
  return views;
}

/** Underlines in each view what is left when the common beginning and end are taken away. */
function markDifference(views, ...strings) {
  const sides = strings.map(lettersOf);
  const [head, tail] = commonEnds(...sides);
  views.forEach((view, i) => mark(view, "written", [head, sides[i].length - tail]));
}
