// Keeps the page in step with the table: by a stream if it can have one, otherwise by polling.

const SILENCE = 2200; // ms. The table speaks at least once a second.
const RETRY = 500;
const POLLS_BETWEEN_TRIES = 10;

export const table = new EventTarget();
export let version = Number(document.body.dataset.version);

const query = `screen=${document.body.dataset.screen}${document.getElementById("hardware") ? "&hardware" : ""}`;
const offline = document.getElementById("offline");
const shown = new Map();
let stream, timer, attempt = 0;

function tell(name, detail) {
  table.dispatchEvent(new CustomEvent(name, { detail }));
}

// A part that is right is left alone, also as it came with the page: a button replaced in mid-click loses the click.
function update(id, html) {
  if (shown.get(id) === html) return false;
  shown.set(id, html);
  const part = document.getElementById(id);
  const fresh = part.cloneNode();
  fresh.innerHTML = html;
  if (fresh.isEqualNode(part)) return false;
  part.replaceChildren(...fresh.childNodes);
  return true;
}

function show(page) {
  const moved = page.version !== version;
  const focused = document.activeElement?.id;
  const changed = Object.keys(page.parts).filter((id) => update(id, page.parts[id]));
  version = page.version;
  if (focused && document.activeElement?.id !== focused) {
    const controls = changed.includes("controls") ? "#controls" : "#steps";
    const next = document.getElementById(focused) ?? document.querySelector(`${controls} button`);
    next?.focus({ preventScroll: true });
  }
  tell("page", { moved });
}

function after(ms, then) {
  clearTimeout(timer);
  timer = setTimeout(then, ms);
}

function heard() {
  offline.hidden = true;
  after(SILENCE, () => {
    offline.hidden = false;
    connect();
  });
}

function hangUp() {
  attempt += 1;
  clearTimeout(timer);
  stream?.close();
}

async function poll(left) {
  hangUp();
  const mine = attempt;
  const abort = new AbortController();
  after(SILENCE, () => abort.abort());
  let page;
  try {
    const response = await fetch(`/api/page?${query}`, { signal: abort.signal });
    page = response.ok ? await response.json() : null;
  } catch {
    page = null;
  }
  if (mine !== attempt) return;
  offline.hidden = Boolean(page);
  if (page) show(page);
  after(RETRY, page && left ? () => poll(left - 1) : connect);
}

export function connect() {
  hangUp();
  if (document.hidden) return; // a browser allows only six connections, and the table only so many
  let worked = false;
  stream = new EventSource(`/api/events?${query}`);
  for (const name of ["page", "needle", "virtual", "beat"]) {
    stream.addEventListener(name, (event) => {
      worked = true;
      heard();
      const data = JSON.parse(event.data);
      name === "page" ? show(data) : tell(name, data);
    });
  }
  stream.onerror = () => poll(worked ? 0 : POLLS_BETWEEN_TRIES);
  after(SILENCE, () => poll(0));
}

// iOS drops a stream without an error when the screen locks.
document.addEventListener("visibilitychange", connect);
window.addEventListener("online", connect);
window.addEventListener("pageshow", (event) => event.persisted && connect());
window.addEventListener("pagehide", hangUp);
