// The needle follows the real arrow, as the table reads it.

import { table } from "./live.js";

const WINDS = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"];
let reading = null;

// By the shorter way, or the step from 359° to 0° would be drawn as a whole turn back.
export function turn(arrow, degrees) {
  const from = Number(arrow.dataset.degrees ?? 0);
  const to = degrees + 360 * Math.round((from - degrees) / 360);
  arrow.dataset.degrees = to;
  arrow.style.transform = `rotate(${to}deg)`;
}

function draw() {
  for (const needle of document.querySelectorAll(".needle")) {
    needle.classList.toggle("known", reading !== null);
    if (reading !== null) turn(needle, reading);
  }
  const wind = reading === null ? null : WINDS[Math.round(reading / 45) % 8];
  for (const gust of document.querySelectorAll(".gust")) {
    gust.classList.toggle("pointed", gust.dataset.winds.split(" ").includes(wind));
  }
}

table.addEventListener("needle", ({ detail }) => {
  reading = detail;
  draw();
});
table.addEventListener("page", draw);
