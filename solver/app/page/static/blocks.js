// Draws letters, strings and rules as blocks.

import { element } from "./dom.js";
import { hasPattern, lettersOf } from "./game.js";
import { word } from "./words.js";

export const MOST_BLOCKS = 500;
export const MOST_RULES = 200;
const FIXED_LETTERS = "abcdefgh";

let palette = [];
let looks = new Map();

export const setPalette = (colours) => (palette = colours);
export const lettersInUse = () => [...looks.keys()];

/** As in pictures, `a` to `h` always look the same, and other letters take the free looks. */
export function assignLooks(level) {
  const ends = ["start", "goal"].map((part) => (hasPattern(level, part) ? "" : level[part]));
  const all = new Set([...ends, ...level.rules.map((rule) => rule.left + rule.right)].join(""));
  const letters = [...all].sort((a, b) => a.codePointAt(0) - b.codePointAt(0));
  let free = 0;
  looks = new Map();
  for (const letter of letters) {
    while (all.has(FIXED_LETTERS[free])) free++;
    looks.set(letter, FIXED_LETTERS.includes(letter) ? FIXED_LETTERS.indexOf(letter) : free++);
  }
}

export function block(letter) {
  const look = looks.get(letter) ?? Math.max(0, FIXED_LETTERS.indexOf(letter));
  const unseen = letter !== " " && /[\p{C}\p{Z}]/u.test(letter);
  const code = letter.codePointAt(0).toString(16).toUpperCase().padStart(2, "0");
  const made = element("span.block", {}, unseen ? code : letter.replace(" ", "␣"));
  [made.style.backgroundColor, made.style.color] = palette[look % palette.length];
  made.classList.toggle("code", unseen);
  made.classList.toggle("disc", Math.floor(look / palette.length) % 2 === 1);
  return made;
}

export const voidBlock = () => element("span.block.void", { title: word("empty") }, "ε");

export function stringView(string) {
  const letters = lettersOf(string);
  const blocks = letters.length ? letters.slice(0, MOST_BLOCKS).map(block) : [voidBlock()];
  const unshown = letters.length - MOST_BLOCKS;
  const label = { role: "img", "aria-label": string || word("empty") };
  return element("span.string", label, ...blocks, unshown > 0 && moreLetters(unshown));
}

/** A pattern is text, and never blocks: its signs are no letters. */
export function goalView(level) {
  if (!hasPattern(level, "goal")) return stringView(level.goal);
  const pattern = element("code", {}, level.goal_pattern || "()");
  return element("span.matching", {}, pattern, element("span.faint", {}, word("anyMatch")));
}

export const moreLetters = (count) => element("span.faint", {}, word("moreLetters", count));

/** Gives `className` to the blocks [from, to) within `view`, and takes it from the others. */
export function mark(view, className, [from, to] = [0, 0]) {
  view.querySelectorAll(".block:not(.void)").forEach((each, index) => {
    each.classList.toggle(className, from <= index && index < to);
  });
  return view;
}

/** Marks one side of a move in `view`. An empty side has no blocks, so its gap is marked. */
export function markSide(view, className, side) {
  view.querySelector(`.gap.${className}`)?.remove();
  mark(view, className, side);
  if (!side || side[0] !== side[1]) return view;
  const gap = element(`span.gap.${className}`);
  view.insertBefore(gap, view.querySelectorAll(":scope > :not(.gap)")[side[0]] ?? null);
  return view;
}

export const sign = (rule) => element("span.sign", {}, rule.kind === "rewrite" ? "→" : "⇔");

export function ruleView(rule) {
  const parts =
    rule.kind === "reverse"
      ? [sign(rule), element("span.faint", {}, word("reverse"))]
      : [stringView(rule.left), sign(rule), stringView(rule.right)];
  return element("span.rule", {}, ...parts);
}
