// Edits the level as blocks.

import { sign } from "./blocks.js";
import { byId, digitsOf, element, setValue } from "./dom.js";
import { Field } from "./field.js";
import { lettersOf } from "./game.js";
import { doc, editLevel, level } from "./store.js";
import { showTray } from "./tray.js";
import { word } from "./words.js";

export const MOST_RULES = 200;

const ends = {};
// Rows outlive each edit, so that the focus and the caret stay where they are.
let rows = [];

export function setUpBlockEditor() {
  for (const part of ["start", "goal"]) {
    ends[part] = new Field((value) => editLevel({ [part]: value }, part));
    byId(part).append(ends[part].root);
  }
  byId("add-rewrite").onclick = () => addRule("rewrite", "", "");
  byId("add-reverse").onclick = () => addRule("reverse", "", "");
  byId("add-swap").onclick = () => addRule("swap", "a", "b");
  byId("name").oninput = ({ target }) => editLevel({ name: target.value }, "name");
  byId("first").onchange = ({ target }) => editLevel({ match: target.checked ? "first" : "any" });
  byId("par").oninput = ({ target }) => {
    editLevel({ par: digitsOf(target) ? Number(digitsOf(target)) : null }, "par");
  };
}

export function showBlockEditor() {
  const { rules, name, par, match } = level();
  for (const part of ["start", "goal"]) ends[part].show(level()[part], word(part));
  showRules(rules.slice(0, MOST_RULES));
  byId("more-rules").hidden = rules.length <= MOST_RULES;
  byId("more-rules").textContent = word("moreRules", rules.length - MOST_RULES);
  byId("behind-text").hidden = !doc().unread;
  setValue(byId("name"), name);
  setValue(byId("par"), String(par ?? ""));
  byId("first").checked = match === "first";
  showTray(ends.start);
}

function showRules(rules) {
  rows.slice(rules.length).forEach((row) => row.root.remove());
  rows = rules.map((rule, number) => {
    let row = rows[number];
    if (row?.kind !== rule.kind) {
      const old = row;
      row = ruleRow(rule, number);
      if (old) old.root.replaceWith(row.root);
      else byId("rules").append(row.root);
    }
    row.show(rule);
    return row;
  });
}

function addRule(kind, left, right) {
  editLevel({ rules: [...level().rules, { kind, left, right, limit: null }] });
  rows.at(-1).root.querySelector("textarea, input").focus();
}

function removeRule(number) {
  editLevel({ rules: level().rules.toSpliced(number, 1) });
  ((rows[number] ?? rows.at(-1))?.root.querySelector("button") ?? byId("add-rewrite")).focus();
}

function ruleRow({ kind }, number) {
  function edit(part, value) {
    const { rules } = level();
    editLevel({ rules: rules.with(number, { ...rules[number], [part]: value }) }, part + number);
  }

  function sideField(part) {
    // A swap has one letter on each side, so a new one replaces the old.
    const newest = (value) => lettersOf(value.replace(level().rules[number][part], "")).at(-1);
    return new Field((value) => {
      edit(part, kind === "swap" && lettersOf(value).length > 1 ? newest(value) : value);
    });
  }

  const [left, right] = ["left", "right"].map(sideField);
  const caption = element("span.faint");
  const limit = element("input.number", { inputMode: "numeric", placeholder: "∞" });
  limit.oninput = () => edit("limit", digitsOf(limit) || null);
  const remove = element("button.icon.quiet", { onclick: () => removeRule(number) }, "×");
  const middle =
    kind === "reverse"
      ? [element("span.reversal", {}, sign({ kind }), caption)]
      : [left.root, sign({ kind }), right.root];
  const root = element("li", {}, element("span.ordinal", {}, `${number}`), ...middle, limit, remove);

  function show(rule) {
    left.show(rule.left, word("leftOf", number));
    right.show(rule.right, word("rightOf", number));
    caption.textContent = word("reverseAll");
    setValue(limit, rule.limit ?? "");
    limit.setAttribute("aria-label", word("limitOf", number));
    remove.setAttribute("aria-label", (remove.title = word("remove", number)));
  }

  return { kind, root, show };
}
