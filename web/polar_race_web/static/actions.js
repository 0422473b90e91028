// Buttons that ask something of the table.

import { table, version } from "./live.js";

const REST = 1000; // ms for which a button that was just used, on any phone, does nothing
const MOVES = ["roll", "undo", "play_again"];
const toast = document.getElementById("toast");
let toastTimer;

function complain(text) {
  toast.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (toast.textContent = ""), 4000);
}

// Gives the table's answer, or null once it has shown why there is none.
export async function send(path, body, method = "POST") {
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), 20000);
  try {
    const headers = { "Content-Type": "application/json" };
    const response = await fetch(path, { method, headers, body: JSON.stringify(body), signal: abort.signal });
    const answer = await response.json();
    if (response.ok) return answer;
    if (response.status === 401) document.body.classList.replace("joined", "watching");
    complain(answer.error);
  } catch {
    complain(document.getElementById("offline").textContent);
  } finally {
    clearTimeout(timer);
  }
  return null;
}

document.addEventListener("click", async (event) => {
  if (!event.target.closest(".menu")) document.querySelector(".menu").open = false;
  const button = event.target.closest("[data-action], [data-virtual], [data-reveal]");
  if (!button || button.getAttribute("aria-disabled") === "true") return;
  const { action, virtual, reveal } = button.dataset;
  if (reveal) {
    button.closest(".for-compass").hidden = true;
    document.getElementById(reveal).hidden = false;
    rest(document.querySelectorAll(`#${reveal} button`));
    document.querySelector(`#${reveal} button`).focus();
    return;
  }
  const body = JSON.parse(action ?? virtual);
  if (body.type === "dismiss" && document.body.matches(".watching")) return button.closest(".notice").remove();
  if (MOVES.includes(body.type)) body.version = version;
  button.setAttribute("aria-disabled", "true");
  const done = await send(action ? "/api/actions" : "/api/virtual", body);
  done && body.version !== undefined ? rest([button]) : button.removeAttribute("aria-disabled");
});

function rest(buttons) {
  for (const button of buttons) {
    button.setAttribute("aria-disabled", "true");
    setTimeout(() => button.removeAttribute("aria-disabled"), REST);
  }
}

// The version stops a second tap that was made before the first was shown. This stops one made just after.
// When the layout changes, the finger would land on some other button, so then they all rest.
let layout = document.querySelector("#controls button")?.id;
table.addEventListener("page", ({ detail }) => {
  const now = document.querySelector("#controls button")?.id;
  if (detail.moved) rest(document.querySelectorAll(now === layout ? "#controls .last" : "#controls [data-action], #use-die"));
  layout = now;
});
