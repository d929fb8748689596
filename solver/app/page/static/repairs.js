// Offers the edits that would mend the level, close its shortcut or make it harder. One click makes
// them.

import { harder, wordsOf } from "./api.js";
import { mark, ruleView, stringView } from "./blocks.js";
import { needsTightening } from "./checker.js";
import { byId, element } from "./dom.js";
import { hasPattern, lettersOf } from "./game.js";
import { commonEnds, flawOf, questionKey } from "./levels.js";
import { editLevel, level } from "./store.js";
import { inLanguage, word } from "./words.js";

const MOST_SHOWN = 100;

// The search for a harder start: {key, work}, and once it has ended {found} or {error}.
let search = null;

export function setUpHarder() {
  byId("find-harder").onclick = async () => {
    const own = (search = { key: questionKey(level()), work: new AbortController() });
    byId("solution-tab").focus({ preventScroll: true });
    showHarder();
    await harder(level(), own.work.signal).then(
      (found) => (own.found = found),
      (error) => (own.error = wordsOf(error)),
    );
    if (search === own) showHarder();
  };
}

export function showHarder() {
  const isLevel = !level().unread && !flawOf(level());
  if (search && (!isLevel || search.key !== questionKey(level()))) {
    search.work.abort();
    search = null;
  }
  const { found, error } = search ?? {};
  byId("find-harder").disabled = !isLevel || hasPattern(level(), "goal") || Boolean(search && !found && !error);
  byId("harder").hidden = !search;
  const words = error ?? found?.words;
  const note = words ? [inLanguage(words), found?.starts.length && word("pickHarder")] : [word("seekingHarder")];
  byId("harder-note").textContent = note.filter(Boolean).join(" ");
  showOffers(byId("harder-list"), (found?.starts ?? []).map(startOffer));
}

/** The par and the answer were about the old start, so a level that has them gets new ones. */
function startOffer({ start, par, answer }) {
  const also = { start_pattern: null, par: level().par === null ? null : par, answer: level().answer && answer };
  return { edits: [{ part: "start", after: start }], steps: par, verdict: "shortest", also };
}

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
  byId("tightening").hidden = !needsTightening(result);
  let note = "";
  if (edits) note = word(complete ? "fewestEdits" : "someEdits", edits.length);
  else if (tightening) note = word("seekingTightening");
  else if (error) note = inLanguage(error);
  else if (whyNone) note = `${word(complete ? "noTightening" : "tighteningCutShort")} ${inLanguage(whyNone)}`;
  byId("tightening-note").textContent = note;
  showOffers(byId("tightening-list"), edits ? [tightened] : []);
}

/** An offer is {edits, steps, verdict} with any fields that it `also` sets, and an edit
 * {part, number, after}. */
function showOffers(list, offers) {
  const focused = [...list.querySelectorAll("button")].indexOf(document.activeElement);
  list.replaceChildren(...offers.map(offerRow));
  list.querySelectorAll("button")[focused]?.focus();
}

function offerRow({ edits, steps, verdict, also }) {
  function onclick() {
    const fields = { ...also, rules: [...level().rules] };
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
