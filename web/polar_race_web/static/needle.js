// The needle follows the real arrow, as the table reads it.

import { all } from "./dom.js";
import { on } from "./live.js";

let reading = null; // degrees
let wind = null; // as the table names it

// By the shorter way, or the step from 359° to 0° would be drawn as a whole turn back.
export function turn(arrow, degrees) {
  const from = Number(arrow.dataset.degrees ?? 0);
  const to = degrees + 360 * Math.round((from - degrees) / 360);
  arrow.dataset.degrees = to;
  arrow.style.transform = `rotate(${to}deg)`;
}

function draw() {
  for (const needle of all(".needle")) {
    needle.classList.toggle("known", reading !== null);
    if (reading !== null) turn(needle, reading);
  }
  for (const gust of all("#gusts .gust")) {
    gust.classList.toggle("pointed", gust.dataset.winds.split(" ").includes(wind));
  }
}

on("needle", (degrees) => {
  reading = degrees;
  draw();
});
on("pointing", (direction) => {
  wind = direction;
  draw();
});
on("page", draw);
