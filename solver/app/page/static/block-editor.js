// Edits the level as blocks.

import { MOST_RULES, ruleView, sign } from "./blocks.js";
import { byId, element } from "./dom.js";
import { Field } from "./field.js";
import { hasPattern, lettersOf } from "./game.js";
import { isWhole, movesKey, switchedEnd } from "./levels.js";
import { editLevel, level } from "./store.js";
import { showTray } from "./tray.js";
import { onTyped, setValue } from "./typing.js";
import { word } from "./words.js";

let ends = [];
// Rows outlive each edit, so that the focus and the caret stay where they are.
let rows = [];

export function setUpBlockEditor() {
  ends = ["start", "goal"].map(endRow);
  byId("add-rewrite").onclick = () => addRule("rewrite", "", "");
  byId("add-reverse").onclick = () => addRule("reverse", "", "");
  byId("add-swap").onclick = () => addRule("swap", "a", "b");
  byId("first").onchange = ({ target }) => editLevel({ match: target.checked ? "first" : "any" });
  byId("remove-answer").onclick = () => editLevel({ answer: null });
  byId("require").onchange = ({ target }) => {
    const rule = { ...level().rules[target.value], limit: null };
    editLevel({ must_use: [...(level().must_use ?? []), rule] });
  };
  byId("mend-text").onclick = () => {
    byId("text-tab").click();
    byId("source").focus();
  };
  onTyped(byId("name"), (name) => editLevel({ name }, "name"));
  onNumber(byId("par"), (par) => editLevel({ par }, "par"));
}

/** The start or the goal: a row of blocks, or a pattern, which is plain text. */
function endRow(part) {
  const key = `${part}_pattern`;
  const field = new Field((value) => editLevel({ [part]: value }, part));
  const box = element("input.pattern", { spellcheck: false, autocapitalize: "off" });
  const toggle = byId(`${part}-is-pattern`);
  onTyped(box, (text) => editLevel({ [key]: text }, key));
  toggle.onclick = () => {
    editLevel(switchedEnd(level(), part));
    (box.hidden ? field.input : box).focus();
  };
  byId(part).append(field.root, box);

  function show() {
    const isPattern = hasPattern(level(), part);
    [field.root.hidden, box.hidden, toggle.ariaPressed] = [isPattern, !isPattern, isPattern];
    field.show(level()[part], word(part));
    setValue(box, level()[key] ?? "");
    box.setAttribute("aria-label", word(key));
  }

  return { field, box, show };
}

/** A number stays the text that was typed: 1.5 is to be refused, and not to become another. */
function onNumber(input, listener) {
  onTyped(input, (text) => listener(text.normalize("NFKC").trim() || null));
}

function showNumber(input, number) {
  setValue(input, String(number ?? ""));
  input.setAttribute("aria-invalid", !isWhole(number));
}

export function showBlockEditor() {
  const { rules, name, par, match, answer, unread } = level();
  ends.forEach((end) => end.show());
  byId("about-patterns").hidden = ends.every(({ box }) => box.hidden);
  showRules(rules.slice(0, MOST_RULES));
  byId("more-rules").hidden = rules.length <= MOST_RULES;
  byId("more-rules").textContent = word("moreRules", rules.length - MOST_RULES);
  // An edit of the blocks would cost the text that cannot be read yet.
  byId("behind-text").hidden = !unread;
  byId("parts").inert = Boolean(unread);
  byId("answer-note").hidden = !answer;
  byId("answer").textContent = answer?.map((string) => string || "ε").join(" → ");
  setValue(byId("name"), name);
  showNumber(byId("par"), par);
  byId("first").checked = match === "first";
  showMustUse(rules.slice(0, MOST_RULES), level().must_use ?? []);
  showTray();
}

function showMustUse(rules, entries) {
  function chip(entry, at) {
    function onclick() {
      editLevel({ must_use: entries.toSpliced(at, 1) });
      byId("require").focus();
    }
    const title = word("dropMustUse");
    return element("button.small", { onclick, title }, ruleView(entry), element("span.faint", {}, "×"));
  }
  function option(rule, number) {
    const sides = [rule.left || "ε", rule.kind === "swap" ? "⇔" : "→", rule.right || "ε"];
    const disabled = entries.some((entry) => movesKey(entry) === movesKey(rule));
    const text = rule.kind === "reverse" ? "⇔" : sides.join("").slice(0, 40);
    return element("option", { value: number, disabled }, `${number}: ${text}`);
  }
  byId("must-use").replaceChildren(...entries.slice(0, MOST_RULES).map(chip));
  const prompt = element("option", { disabled: true, selected: true }, word("addMustUse"));
  byId("require").replaceChildren(prompt, ...rules.map(option));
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
  onNumber(limit, (typed) => edit("limit", typed));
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
    showNumber(limit, rule.limit);
    limit.setAttribute("aria-label", word("limitOf", number));
    remove.setAttribute("aria-label", (remove.title = word("remove", number)));
  }

  return { kind, root, show };
}
