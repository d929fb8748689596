// Keeps the findings in step with the document. Each edit drops them and cancels their search.
//
// Findings are {busy, result, error, offline, repairs, repairing, complete}, all optional.

import { read, repair, solve } from "./api.js";
import { puzzleKey, unfinishedSwap } from "./game.js";
import { acceptText, doc, level } from "./store.js";
import { word } from "./words.js";

const TYPING_GAP_MS = 40;

let findings = {};
let subject = null;
let work = new AbortController();
let listener = () => {};

export const currentFindings = () => findings;
export const onFindings = (callback) => (listener = callback);

export function check({ again = false } = {}) {
  const { unread, text, index } = doc();
  const key = unread ? `${index}:${text}` : puzzleKey(level());
  if (key === subject && !again) return;
  const justRead = !unread && text !== null;
  subject = key;
  work.abort();
  const { signal } = (work = new AbortController());
  findings = { busy: true };
  setTimeout(
    async () => {
      try {
        signal.throwIfAborted();
        await (unread ? readText(text, signal) : judge(level(), signal));
      } catch (error) {
        if (signal.aborted) return;
        report({ busy: false, repairing: false, error: error.message, offline: error.offline });
      }
    },
    justRead ? 0 : TYPING_GAP_MS,
  );
}

function report(news) {
  findings = { ...findings, ...news };
  listener();
}

async function readText(text, signal) {
  const { levels, errors } = await read(text, "level", signal);
  if (errors.length) throw new Error(errors[0]);
  if (levels.length !== 1) throw new Error(word("notOneLevel", levels.length));
  acceptText(levels[0]);
}

async function judge(judged, signal) {
  if (unfinishedSwap(judged) >= 0) throw new Error(word("unfinishedSwap", unfinishedSwap(judged)));
  const isFinal = ({ verdict }) => verdict === "shortest" || verdict === "unsolvable";
  await solve(judged, signal, isFinal, (result, final) => {
    report({ result, busy: !final, repairing: result.verdict === "unsolvable" });
  });
  if (!findings.repairing) return;
  await repair(judged, signal, ({ repairs, complete }, final) => {
    report({ repairs: joined(findings.repairs ?? [], repairs), complete, repairing: !final });
  });
}

/** Repairs that are on show keep their places: one may be about to be clicked. */
function joined(earlier, later) {
  const key = ({ part, number, after }) => JSON.stringify([part, number, after]);
  return [...new Map([...earlier, ...later].map((each) => [key(each), each])).values()];
}
