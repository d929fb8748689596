// Shows the verdict and its reason.

import { byId, element } from "./dom.js";
import { explain } from "./reasons.js";
import { word } from "./words.js";

const SIGNS = { good: "✓", bad: "✕", unsure: "?", busy: "" };

export function showVerdict(findings, level, { retry, goToRepairs }) {
  const { state, tone, headline, detail } = describe(findings);
  const button = (id, text, onclick) => element("button", { id, onclick }, text);
  const parNote = state !== "error" && aboutPar(findings.result, level.par);
  const card = byId("verdict");
  Object.assign(card.dataset, { state, tone });
  card.replaceChildren(
    element("span.badge", { "aria-hidden": "true" }, state === "error" ? "!" : SIGNS[tone]),
    element(
      "div",
      {},
      element("strong", {}, headline),
      detail && element("p", {}, detail),
      parNote && element("p.par", {}, parNote),
    ),
  );
  if (findings.offline) card.append(button("retry", word("retry"), retry));
  if (state === "unsolvable") card.append(button("to-repairs", word("repairs"), goToRepairs));
}

function describe({ result, busy, error }) {
  const view = (state, tone, headline, detail) => ({ state, tone, headline, detail });
  if (error && !result) return view("error", "unsure", word("noVerdict"), error);
  if (!result) return view("checking", "busy", word("checking"));
  const { verdict, steps, lower_bound: bound } = result;
  if (verdict === "unsolvable") return view(verdict, "bad", word("unsolvable"), explain(result));
  if (verdict === "shortest") {
    return view(verdict, "good", word("solvableIn", steps), word(steps ? "proved" : "trivial"));
  }
  const progress = error ?? word(busy ? "stillLooking" : "gaveUp", bound);
  if (verdict === "solvable") return view(verdict, "good", word("solvableIn", steps), progress);
  if (busy) return view("checking", "busy", word("checking"), progress);
  return view(verdict, "unsure", word("unknown"), progress);
}

function aboutPar(result, par) {
  if (par === null || !result || result.verdict === "unsolvable") return null;
  if (result.steps !== null && result.steps < par) return word("shortcut", par);
  return result.lower_bound > par ? word("parTooLow", par) : null;
}
