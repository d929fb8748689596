// Keeps values across reloads. A browser may have no room, or forbid storage: writing then
// returns false, and reading gives null.

const PREFIX = "chainproof.v1.";

function attempt(action, otherwise) {
  try {
    return action();
  } catch {
    return otherwise;
  }
}

function shelf(area) {
  return {
    get: (name) => attempt(() => JSON.parse(window[area].getItem(PREFIX + name)), null),
    set: (name, value) =>
      attempt(() => window[area].setItem(PREFIX + name, JSON.stringify(value)) ?? true, false),
    remove: (name) => attempt(() => window[area].removeItem(PREFIX + name)),
    /** The rest of each name that begins with `start`. */
    names: (start) =>
      attempt(() => Object.keys(window[area]), [])
        .filter((key) => key.startsWith(PREFIX + start))
        .map((key) => key.slice((PREFIX + start).length)),
  };
}

export const thisTab = shelf("sessionStorage");
export const allTabs = shelf("localStorage");

/** A choice that each tab makes for itself. A new tab starts from the latest of any. */
export const recall = (name) => thisTab.get(name) ?? allTabs.get(name);

export function remember(name, value) {
  thisTab.set(name, value);
  allTabs.set(name, value);
}

/** Calls `listener` with the name of each value that another tab writes. */
export function onOtherTab(listener) {
  window.addEventListener("storage", ({ key }) => {
    if (key?.startsWith(PREFIX)) listener(key.slice(PREFIX.length));
  });
}
