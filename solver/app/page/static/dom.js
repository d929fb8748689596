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

/** Assigning an equal value would move the caret and break off an IME. */
export function setValue(input, value) {
  if (input.value !== value) input.value = value;
}

export const digitsOf = (input) => input.value.normalize("NFKC").replace(/\D/g, "");

export function notify(text) {
  byId("notice").hidden = !text;
  byId("notice-text").textContent = text ?? "";
}
