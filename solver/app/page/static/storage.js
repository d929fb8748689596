// Keeps values across reloads. Each tab keeps its own; a new tab starts from the latest of any.

const PREFIX = "chainproof.v1.";

export function recall(name) {
  try {
    const key = PREFIX + name;
    return JSON.parse(sessionStorage.getItem(key) ?? localStorage.getItem(key));
  } catch {
    return null;
  }
}

/** Returns false if the browser has no room, or forbids storage. */
export function remember(name, value) {
  try {
    const text = JSON.stringify(value);
    sessionStorage.setItem(PREFIX + name, text);
    localStorage.setItem(PREFIX + name, text);
    return true;
  } catch {
    return false;
  }
}
