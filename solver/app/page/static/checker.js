// Keeps the findings in step with the level. Each edit drops them and cancels their search.
//
// Findings are {busy, result, error, offline}, with {repairs, repairing, complete} for a level
// that is unsolvable, and {tightened, tightening} for one with a shortcut. All are optional.

import { Failure, askInStages, read, wordsOf } from "./api.js";
import { awaitsReading, flawOf, questionKey } from "./levels.js";
import { acceptReading, level } from "./store.js";

const TYPING_GAP_MS = 40;

let findings = {};
let subject = null;
let work = new AbortController();
let listener = () => {};

export const currentFindings = () => findings;
export const onFindings = (callback) => (listener = callback);

export const hasShortcut = (result) => Boolean(result?.chain) && result.steps < result.intended;

export const needsTightening = (result) => hasShortcut(result) || Boolean(result?.bypassed);

export function check({ again = false } = {}) {
  const checked = level();
  const key = checked.unread ? (checked.problems ?? checked) : questionKey(checked);
  if (key === subject && !again) return;
  subject = key;
  work.abort();
  const { signal } = (work = new AbortController());
  findings = { busy: true };
  setTimeout(async () => {
    try {
      signal.throwIfAborted();
      if (awaitsReading(checked)) acceptReading(checked, await read(checked, signal));
      else await judge(checked, signal);
    } catch (error) {
      if (signal.aborted) return;
      const stopped = { busy: false, repairing: false, tightening: false };
      report({ ...stopped, error: wordsOf(error), offline: error.offline });
    }
  }, TYPING_GAP_MS);
}

function report(news) {
  findings = { ...findings, ...news };
  listener();
}

async function judge(judged, signal) {
  const flaw = judged.unread ? judged.problems[0].words : flawOf(judged);
  if (flaw) throw new Failure(flaw);
  const ask = (path, isFinal, take) => askInStages(path, judged, signal, isFinal, take);
  const isProved = ({ proved }) => proved;
  const isComplete = ({ complete }) => complete;
  await ask("solve", isProved, (result, final) => {
    const next = { repairing: result.verdict === "unsolvable", tightening: needsTightening(result) };
    report({ result, busy: !final, ...next });
  });
  if (findings.repairing) {
    await ask("repair", isComplete, ({ repairs, complete }, final) => {
      const offers = repairs.map(({ steps, verdict, ...edit }) => ({ edits: [edit], steps, verdict }));
      report({ repairs: joined(findings.repairs ?? [], offers), complete, repairing: !final });
    });
  } else if (findings.tightening) {
    const isSettled = (found) => found.complete || found.edits;
    await ask("tighten", isSettled, (tightened, final) => report({ tightened, tightening: !final }));
  }
}

/** Repairs that are on show keep their places: one may be about to be clicked. */
function joined(earlier, later) {
  const key = ({ edits }) => JSON.stringify(edits);
  return [...new Map([...earlier, ...later].map((each) => [key(each), each])).values()];
}
