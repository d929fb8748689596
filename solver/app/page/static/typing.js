// Text boxes that work with an input method. Until it has composed its text, that text is no
// edit, and nothing may write into the box: that would break the composition off.

let composing = null;

export const isComposing = (input) => input === composing;

export function onTyped(input, listener) {
  input.addEventListener("compositionstart", () => (composing = input));
  input.addEventListener("compositionend", () => {
    composing = null;
    listener(input.value);
  });
  input.addEventListener("input", () => isComposing(input) || listener(input.value));
}

export function setValue(input, value) {
  if (isComposing(input) || input.value === value) return;
  const fromEnd = input.value.length - input.selectionEnd;
  input.value = value;
  const caret = Math.max(0, value.length - fromEnd);
  if (input === document.activeElement) input.setSelectionRange(caret, caret);
}
