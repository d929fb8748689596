// A text box that shows its letters as blocks.

import { lettersInUse, mark, stringView } from "./blocks.js";
import { element } from "./dom.js";
import { lettersOf } from "./game.js";
import { isComposing, onTyped, setValue } from "./typing.js";

/** As in level text, an input method's ａ is a, unless the level has that very letter. */
function typedLetters(text) {
  const narrow = (wide) => (lettersInUse().includes(wide) ? wide : wide.normalize("NFKC"));
  return text.normalize("NFC").replace(/[！-～]/g, narrow);
}

export class Field {
  /** The field that had the focus last: the tray of letters types into it. */
  static last = null;

  constructor(onInput) {
    this.input = element("textarea", { rows: 1, spellcheck: false, autocapitalize: "off" });
    this.view = stringView("");
    this.root = element("div.field", {}, this.view, this.input);
    this.changed = () => onInput(typedLetters(this.input.value));
    const on = (type, handler) => this.input.addEventListener(type, handler);
    onTyped(this.input, this.changed);
    on("input", () => isComposing(this.input) && this.draw());
    on("focus", () => (Field.last = this));
    on("keydown", (event) => event.key === "Enter" && !event.isComposing && event.preventDefault());
    on("click", (event) => (event.detail > 1 ? this.input.select() : this.moveCaretTo(event)));
    for (const type of ["focus", "blur", "keyup", "select", "selectionchange"]) {
      on(type, () => this.drawCaret());
    }
  }

  show(value, label) {
    setValue(this.input, value);
    this.input.setAttribute("aria-label", label);
    this.draw();
  }

  draw() {
    this.view.replaceWith((this.view = stringView(this.input.value)));
    this.view.setAttribute("aria-hidden", "true");
    this.drawCaret();
  }

  type(text) {
    this.input.setRangeText(text, this.input.selectionStart, this.input.selectionEnd, "end");
    this.changed();
  }

  erase() {
    const { value, selectionStart: from, selectionEnd: to } = this.input;
    const previous = from === to ? (lettersOf(value.slice(0, from)).at(-1) ?? "") : "";
    this.input.setRangeText("", from - previous.length, to, "end");
    this.changed();
  }

  moveCaretTo({ clientX, clientY }) {
    const before = [...this.view.querySelectorAll(".block")].filter((each) => {
      const box = each.getBoundingClientRect();
      const inRow = clientY >= box.top - 6;
      return clientY > box.bottom + 6 || (inRow && clientX > box.left + box.width / 2);
    });
    const offset = lettersOf(this.input.value).slice(0, before.length).join("").length;
    this.input.setSelectionRange(offset, offset);
    this.drawCaret();
  }

  drawCaret() {
    const { value, selectionStart, selectionEnd } = this.input;
    const [from, to] = [selectionStart, selectionEnd].map((i) => lettersOf(value.slice(0, i)).length);
    const focused = document.activeElement === this.input;
    mark(this.view, "selected", focused ? [from, to] : undefined);
    this.view.querySelectorAll(".block").forEach((each, index) => {
      const hasCaret = focused && from === to;
      each.classList.toggle("caret-before", hasCaret && from === 0 && index === 0);
      each.classList.toggle("caret-after", hasCaret && index === from - 1);
    });
  }
}
