// Shows each moment of a move in its turn, on the same timeline as the lights.

import { all, one, targetOf } from "./dom.js";
import { on, tell } from "./live.js";

const stage = document.body.classList;
let timers = [];

function showOnly(moment) {
  for (const each of all(".moment")) each.classList.toggle("now", each === moment);
}

function play(age, ends) {
  for (const timer of timers) clearTimeout(timer);
  stage.toggle("showing", age < ends);
  one("#ending").hidden = false;
  timers = [setTimeout(() => stage.remove("showing"), ends - age)];
  if (age >= ends) return showOnly(all(".moment").at(-1));
  const starts = all(".moment").map((moment) => Number(moment.dataset.start) - age);
  const current = starts.filter((start) => start <= 0).length - 1;
  starts.forEach((start, index) => {
    const begin = () => {
      const moment = all(".moment")[index];
      showOnly(moment);
      tell("moment", moment);
    };
    if (index === current) begin();
    else if (start > 0) timers.push(setTimeout(begin, start));
  });
}

if (one("#moments")) {
  on("page", ({ moved, inFlight, age, ends }) => {
    stage.toggle("in-flight", inFlight);
    if (moved) play(age, ends);
  });
  on("landed", () => stage.remove("in-flight"));
  one("#ending").addEventListener("click", (event) => {
    if (targetOf(event).matches("#close-ending")) one("#ending").hidden = true;
  });
}
