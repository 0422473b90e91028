// The banners. Each says its piece once, and goes when its cause does.

import { one } from "./dom.js";
import { on } from "./live.js";

const SHOWN_FOR = 6000; // ms, while the page is in touch with the table
const toast = one("#toast");
const offline = one("#offline");
let timer;

// Why a tap did nothing. With no text, it clears that.
export function complain(text = "") {
  toast.textContent = one("#notices").textContent.includes(text) ? "" : text;
  if (toast.textContent) toast.scrollIntoView({ block: "nearest" });
  fadeIfInTouch();
}

export const notSent = () => complain(toast.dataset.notSent);
export const noAnswer = () => complain(toast.dataset.noAnswer);

function fadeIfInTouch() {
  clearTimeout(timer);
  if (offline.hidden) timer = setTimeout(() => toast.replaceChildren(), SHOWN_FOR);
}

on("touch", (inTouch) => {
  offline.hidden = inTouch;
  fadeIfInTouch();
});

on("page", ({ moved, changed }) => {
  if (moved) complain();
  else if (changed.includes("notices")) complain(toast.textContent);
});

on("key", (joined) => {
  one("#shut-out").hidden = joined;
  complain();
});

window.addEventListener("pagehide", () => complain());
