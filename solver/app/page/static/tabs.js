// A list of tabs that follows the arrow keys and remembers its choice.

import { byId } from "./dom.js";
import { recall, remember } from "./storage.js";

export function setUpTabs(id, onSwitch) {
  const tabs = [...byId(id).children];

  function select(chosen) {
    tabs.forEach((tab, index) => {
      tab.setAttribute("aria-selected", index === chosen);
      tab.tabIndex = index === chosen ? 0 : -1;
      byId(tab.getAttribute("aria-controls")).hidden = index !== chosen;
    });
    remember(id, chosen);
  }

  tabs.forEach((tab, index) => {
    tab.onclick = () => {
      select(index);
      onSwitch();
    };
    tab.onkeydown = ({ key }) => {
      const by = { ArrowLeft: -1, ArrowRight: 1 }[key];
      if (!by) return;
      const next = tabs.at((index + by) % tabs.length);
      next.click();
      next.focus();
    };
  });
  select(recall(id) ?? 0);
}
