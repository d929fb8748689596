// Looks words up in the language that the user chose.

import { recall, remember } from "./storage.js";
import english from "./words-en.js";
import japanese from "./words-ja.js";

let language = recall("language") ?? (navigator.language.startsWith("ja") ? "ja" : "en");

export const isJapanese = () => language === "ja";

export function word(key, ...values) {
  const entry = (isJapanese() ? japanese : english)[key];
  return typeof entry === "function" ? entry(...values) : entry;
}

export function switchLanguage() {
  language = isJapanese() ? "en" : "ja";
  remember("language", language);
}

/** Fills in the words that the markup names. */
export function showWords() {
  document.documentElement.lang = language;
  for (const each of document.querySelectorAll("[data-word]")) {
    each.textContent = word(each.dataset.word);
  }
  for (const each of document.querySelectorAll("[data-label]")) {
    each.setAttribute("aria-label", word(each.dataset.label));
    if (each.matches("button")) each.title = word(each.dataset.label);
  }
}
