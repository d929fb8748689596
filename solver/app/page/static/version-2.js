// Turns the work of a draft of version 2 into today's.
//
// There a level's text could be a part of it, and a save took the rest from the file. Here a text is
// all of its level, so that rest is added to it.

/**
 * @typedef {object} Level
 * @property {number | null} [was]
 * @property {string | null} [text]
 * @property {string[]} [notes]
 * @property {object[]} [must_use]
 * @property {boolean} [unread]
 * @typedef {(number | Level)[]} Order
 * @typedef {{ order: Order, steps: { removed: Order, added: Order }[][] }} Work
 */

/**
 * @param {Work} work
 * @param {Level[]} then The file's levels as version 2 held them.
 * @param {Level[]} now The same levels as they are read today.
 * @returns {Work}
 */
export function fromVersion2(work, then, now) {
  /** @param {Order} order */
  const completed = (order) =>
    order.map((level) =>
      typeof level === "number" || typeof level.was !== "number"
        ? level
        : whole(level, then[level.was], now[level.was]),
    );
  const steps = work.steps.map((step) =>
    step.map((each) => ({ ...each, removed: completed(each.removed), added: completed(each.added) })),
  );
  return { ...work, order: completed(work.order), steps };
}

/**
 * @param {Level} edited
 * @param {Level} then
 * @param {Level} now
 */
function whole(edited, then, now) {
  const level = { must_use: now.must_use, ...edited, textIsBehind: !edited.unread };
  if (typeof edited.text !== "string") return { ...now, ...level, text: now.text };
  const [text, part] = [edited.text.trimEnd(), then.text?.trimEnd()];
  const at = part && now.text ? now.text.indexOf(part) : -1;
  let around = ["", ""];
  if (part && now.text && at >= 0) around = [now.text.slice(0, at), now.text.slice(at + part.length)];
  else if (!text.startsWith("{")) {
    const typed = new Set(text.split("\n"));
    around[1] = ["", ...(now.notes ?? []).filter((line) => !typed.has(line)), ""].join("\n");
  }
  if (!around.join("").trim()) return level;
  return { ...level, text: around[0] + text + around[1], ...(edited.unread && { problems: null }) };
}
