// Set-up, settings and joining.

import { send } from "./actions.js";

const setup = document.getElementById("setup");
const seats = [...document.querySelectorAll(".seat")];
const field = (seat, name) => seat.querySelector(`[name=${name}]`);
const shownColour = (seat) => seat.querySelector("[data-colour]:not([hidden])").dataset.colour;

function showSeats() {
  seats.forEach((seat, index) => {
    seat.hidden = index >= Number(setup.elements.count.value);
    for (const badge of seat.querySelectorAll("[data-colour]")) {
      badge.hidden = badge.dataset.colour !== field(seat, "colour").value;
    }
  });
}

setup?.addEventListener("change", ({ target }) => {
  if (target.name === "colour") {
    const seat = target.closest(".seat");
    const rival = seats.find((other) => other !== seat && field(other, "colour").value === target.value);
    if (rival) field(rival, "colour").value = shownColour(seat);
  }
  showSeats();
});
if (setup) window.addEventListener("pageshow", showSeats);

setup?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const start = document.getElementById("start");
  const playing = seats.filter((seat) => !seat.hidden);
  const values = (name) => playing.map((seat) => field(seat, name).value.trim());
  const colours = values("colour");
  start.disabled = true;
  const started = await send("/api/actions", {
    type: "new_game",
    players: values("player").map((name, seat) => name || colours[seat][0].toUpperCase() + colours[seat].slice(1)),
    colours,
    daemons: values("daemon"),
    board: setup.elements.board.value,
    handed: playing.flatMap((seat, index) => (field(seat, "handed").checked ? [index] : [])),
  });
  started ? location.replace("/") : (start.disabled = false);
});

document.getElementById("choices")?.addEventListener("change", async ({ target }) => {
  const value = target.type === "checkbox" ? target.checked : Number(target.value);
  if (await send("/api/actions", { type: "settings", values: { [target.name]: value } })) return;
  target.checked = target.defaultChecked;
  target.value = target.defaultValue;
});

document.getElementById("new-key")?.addEventListener("click", async () => {
  if (await send("/api/key", {})) location.replace("/join");
});

document.getElementById("knock")?.addEventListener("click", async ({ target: button }) => {
  const door = document.getElementById("door");
  button.disabled = true;
  const knock = await send("/api/knock", {}, "PUT");
  let answer = knock && { state: "knocking" };
  while (answer?.state === "knocking") {
    door.textContent = button.dataset.waiting;
    await new Promise((resume) => setTimeout(resume, 400));
    answer = await send(`/api/knock/${knock.ticket}`, undefined, "GET");
  }
  if (answer?.state === "admitted") return location.replace("/");
  door.textContent = answer ? button.dataset.refused : "";
  button.disabled = false;
});
