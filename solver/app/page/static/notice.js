// The one notice, which floats above the page so that it is never out of sight.

import { byId, element } from "./dom.js";
import { inBoth, inLanguage } from "./words.js";

const MOST_LINES = 6;

let lines = [];

/** Each line is [English, Japanese]. With none, the notice goes. */
export function notify(...news) {
  const more = news.length - MOST_LINES;
  lines = more > 0 ? [...news.slice(0, MOST_LINES), inBoth("moreLetters", more)] : news;
  showNotice();
}

export function showNotice() {
  byId("notice").hidden = !lines.length;
  byId("notice-text").replaceChildren(...lines.map((line) => element("p", {}, inLanguage(line))));
}
