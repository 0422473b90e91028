// Set-up and settings.

import { send } from "./actions.js";
import { all, input, one, targetOf } from "./dom.js";

const setup = one("#setup");
const seats = all(".seat");
const field = (seat, name) => input(`[name=${name}]`, seat);
const shownColour = (seat) => one("[data-colour]:not([hidden])", seat).dataset.colour;

function showSeats() {
  seats.forEach((seat, index) => {
    seat.hidden = index >= Number(input("[name=count]:checked").value);
    for (const badge of all("[data-colour]", seat)) {
      badge.hidden = badge.dataset.colour !== field(seat, "colour").value;
    }
  });
}

setup?.addEventListener("change", (event) => {
  const target = targetOf(event);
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
  const start = input("#start");
  const playing = seats.filter((seat) => !seat.hidden);
  const values = (name) => playing.map((seat) => field(seat, name).value.trim());
  const colours = values("colour");
  start.disabled = true;
  const started = await send("/api/actions", {
    type: "new_game",
    players: values("player").map((name, seat) => name || colours[seat][0].toUpperCase() + colours[seat].slice(1)),
    colours,
    daemons: values("daemon"),
    board: field(setup, "board").value,
    handed: playing.flatMap((seat, index) => (field(seat, "handed").checked ? [index] : [])),
  });
  start.disabled = Boolean(started);
  if (started) location.replace("/");
});

// A browser puts back what was in a form when it returns to a page. The table's own values are in the markup.
function showStoredChoices() {
  for (const { id } of all("#choices input")) {
    const choice = input(`#${id}`);
    choice.checked = choice.defaultChecked;
    choice.value = choice.defaultValue;
  }
}

one("#choices")?.addEventListener("change", async (event) => {
  const target = targetOf(event);
  const value = target.type === "checkbox" ? target.checked : Number(target.value);
  if (!(await send("/api/actions", { type: "settings", values: { [target.name]: value } }))) showStoredChoices();
});
window.addEventListener("pageshow", showStoredChoices);
