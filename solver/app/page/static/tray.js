// A row of blocks to build strings with by mouse or touch.

import { block, lettersInUse } from "./blocks.js";
import { byId, element } from "./dom.js";
import { Field } from "./field.js";
import { word } from "./words.js";

const MOST_LETTERS = 24;

export function showTray() {
  const used = lettersInUse().slice(0, MOST_LETTERS);
  const spare = [..."abcdefgh"].filter((letter) => !used.includes(letter));
  const letters = [...used, ...spare.slice(0, Math.max(1, 4 - used.length))].sort();

  function key(label, content, action) {
    return element(
      "button",
      {
        "aria-label": label,
        title: label,
        tabIndex: -1, // The keyboard has these keys already.
        onmousedown: (event) => event.preventDefault(),
        onclick() {
          if (!Field.last?.root.offsetParent) {
            byId("parts").querySelector(".field:not([hidden]) textarea")?.focus();
          }
          if (!Field.last?.root.offsetParent) return;
          Field.last.input.focus();
          action(Field.last);
        },
      },
      content,
    );
  }

  byId("tray").replaceChildren(
    element("span.faint", {}, word("trayHelp")),
    ...letters.map((letter) => key(word("insert", letter), block(letter), (f) => f.type(letter))),
    key(word("erase"), element("span.sign", {}, "⌫"), (field) => field.erase()),
  );
}
