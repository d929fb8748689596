// Looks words up in the language that the user chose.
//
// An entry is [English, Japanese]: two strings, or two functions of the values in the sentence.

import { recall, remember } from "./storage.js";

const entries = {};
let language = recall("language") ?? (navigator.language.startsWith("ja") ? "ja" : "en");

export const addWords = (...tables) => Object.assign(entries, ...tables);
export const isJapanese = () => language === "ja";
export const inLanguage = ([english, japanese]) => (isJapanese() ? japanese : english);
export const counted = (n, noun) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;

/** A sentence in both languages, for what stays on show when the language is switched. */
export function inBoth(key, ...values) {
  return entries[key].map((entry) => (typeof entry === "function" ? entry(...values) : entry));
}

export const word = (key, ...values) => inLanguage(inBoth(key, ...values));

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
