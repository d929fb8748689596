// Builds elements. Strings only ever become text nodes, never markup.

export const byId = (id) => document.getElementById(id);

/** `element("p.faint", {hidden: true, "aria-label": "…"}, "text", child)` */
export function element(selector, properties = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  const made = document.createElement(tag);
  made.classList.add(...classes);
  for (const [name, value] of Object.entries(properties)) {
    if (name.includes("-") || name === "role") made.setAttribute(name, value);
    else made[name] = value;
  }
  made.append(...children.filter(Boolean));
  return made;
}

/** Lets the arrow keys move among the buttons of `group`. */
export function roveWithArrows(group) {
  group.addEventListener("keydown", (event) => {
    const by = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    if (!by || event.altKey) return;
    event.preventDefault();
    const buttons = [...group.querySelectorAll("button:enabled")];
    buttons.at((buttons.indexOf(event.target) + by) % buttons.length)?.focus();
  });
}

/** Binds Ctrl (or ⌘) with a letter. Z and Y call `travel` with -1 to undo and 1 to redo. */
export function bindShortcuts(travel, others = {}) {
  document.addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || event.altKey || event.isComposing) return;
    const actions = { z: () => travel(event.shiftKey ? 1 : -1), y: () => travel(1), ...others };
    const action = actions[event.key.toLowerCase()];
    if (!action) return;
    event.preventDefault();
    action();
  });
}

let isByKeyboard = false;
document.addEventListener("keydown", () => (isByKeyboard = true), true);
document.addEventListener("pointerdown", () => (isByKeyboard = false), true);

/** The page follows the focus for the keyboard. Under a pointer, nothing may slide. */
export function giveFocus(control) {
  control.focus({ preventScroll: true });
  if (isByKeyboard) control.scrollIntoView({ block: "nearest" });
}

/** Scrolls `list`, and not the page, as little as shows its `row`: on the screen, if it can. */
export function reveal(list, row) {
  const [outer, inner] = [list, row].map((each) => each.getBoundingClientRect());
  const bottom = outer.top + inner.height < innerHeight ? Math.min(outer.bottom, innerHeight) : outer.bottom;
  list.scrollTop += Math.min(inner.top - outer.top, Math.max(0, inner.bottom - bottom));
}
