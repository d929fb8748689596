// Shows the verdict, its reason, and where the level is not as its designer intends.

import { hasShortcut } from "./checker.js";
import { byId, element } from "./dom.js";
import { editLevel } from "./store.js";
import { inLanguage, word } from "./words.js";

const SIGNS = { good: "✓", bad: "✕", unsure: "?", busy: "" };

export function showVerdict(findings, level, { isGameLost, retry, goToRepairs }) {
  const { result, offline } = findings;
  const isFlawed = result?.chain && (aboutPar(result, level.par) || result.wrong_answer || result.breaches.length);
  const [ofLevel, ofGame] = [describe(findings), result?.chain && describeLostGame(result)];
  if (isFlawed) Object.assign(ofLevel, { tone: "bad", sign: "!" });
  const shown = isGameLost && ofGame ? ofGame : ofLevel;
  const { state, tone, sign = state === "error" ? "!" : SIGNS[tone] } = shown;
  // Both take up their room, so that the board below stays put when a game is lost.
  const headings = [ofLevel, ofGame].filter(Boolean).map((each) => heading(each, each === shown));
  const button = (id, key, onclick) => element("button", { id, onclick }, word(key));
  const warnings = level.unread ? [] : (level.problems ?? []).map(({ words }) => inLanguage(words));
  const aboutMustUse = [...(result?.breaches ?? []).map(inLanguage), result?.may_be_bypassed && word("mayBeBypassed")];
  const notes = [result && aboutPar(result, level.par), ...aboutMustUse, ...warnings].filter(Boolean);
  const card = byId("verdict");
  const focused = card.contains(document.activeElement) && document.activeElement.id;
  Object.assign(card.dataset, { state, tone });
  card.replaceChildren(
    element("span.badge", { "aria-hidden": "true" }, sign),
    element(
      "div",
      {},
      element("div.stack", {}, ...headings),
      ...notes.map((note) => element("p.par", {}, note)),
      result?.cause.hint?.code === "try-goal-pattern" &&
        element(
          "span.tools",
          {},
          button("as-pattern", "readAsPattern", () => editLevel({ goal_pattern: level.goal })),
        ),
      result?.wrong_answer && element("p.par", {}, inLanguage(result.wrong_answer)),
      result?.wrong_answer &&
        element(
          "span.tools",
          {},
          result.chain && button("take-chain", "takeChain", () => editLevel({ answer: result.chain })),
          button("drop-answer", "dropAnswer", () => editLevel({ answer: null })),
        ),
    ),
  );
  if (offline) card.append(button("retry", "retry", retry));
  if (state === "unsolvable") card.append(button("to-repairs", "repairs", goToRepairs));
  if (focused) byId(focused)?.focus();
}

/** One that is not shown only takes up the room of its words. */
function heading({ headline, detail }, isShown) {
  const part = (tag, text) => text && (isShown ? element(tag, {}, text) : element(tag, { "data-room": text }));
  return element("div", { "aria-hidden": !isShown }, part("strong", headline), part("p", detail));
}

const view = (state, tone, headline, detail) => ({ state, tone, headline, detail });
const describeLostGame = ({ steps }) => view("lost", "bad", word("gameLost"), word("fromStart", steps));

function describe({ result, busy, error }) {
  if (error && !result) return view("error", "unsure", word("noVerdict"), inLanguage(error));
  if (!result) return view("checking", "busy", word("checking"));
  const { verdict, steps, lower_bound: bound } = result;
  if (verdict === "unsolvable") return view(verdict, "bad", word("unsolvable"), inLanguage(result.words));
  if (verdict === "shortest") {
    return view(verdict, "good", word("solvableIn", steps), word(steps ? "proved" : "trivial"));
  }
  const progress = error ? inLanguage(error) : word(busy ? "stillLooking" : "gaveUp", bound);
  if (verdict === "solvable") return view(verdict, "good", word("solvableIn", steps), progress);
  if (busy) return view("checking", "busy", word("checking"), progress);
  return view(verdict, "unsure", word("unknown"), progress);
}

function aboutPar(result, par) {
  if (hasShortcut(result)) return word(par === null ? "beatsAnswer" : "shortcut", result.intended);
  return par !== null && result.lower_bound > result.intended && word("parTooLow", par);
}
