// The boards' pages. No other page loads this.

import { isResting, onSubmit, rest, send } from "./actions.js";
import { all, input, nearestTo, one } from "./dom.js";
import { on } from "./live.js";

const CHANGED_SINCE = 412;
const field = (form, name) => input(`[name=${name}]`, form);
const fileOf = (key) => `/api/boards/${encodeURIComponent(key)}`;
const ifMatch = ({ dataset }) => (dataset.stamp ? { "If-Match": `"${dataset.stamp}"` } : {});

function open(key) {
  location.replace(`/boards/${encodeURIComponent(key)}`);
  return "leaving";
}

// It writes only if the file is as this page saw it. Otherwise what was typed stays, and a person decides.
function writeCarefully(form, careful, write) {
  const attempt = async (headers) => {
    const conflict = (status) => {
      one(".conflict", form).hidden = status !== CHANGED_SINCE;
      rest(all(".conflict button", form));
    };
    const written = await write(headers, conflict);
    return written && open(written.board);
  };
  onSubmit(form, () => attempt(careful));
  const anyway = one("[data-anyway]", form);
  anyway.addEventListener("click", () => {
    if (isResting(anyway) || !(/** @type {HTMLFormElement} */ (form).reportValidity())) return;
    rest([anyway]);
    attempt({});
  });
}

function editing(form, edit) {
  writeCarefully(form, ifMatch(form), (headers, refused) => send(fileOf(form.dataset.board), edit(), "PATCH", headers, refused));
}

function space(form) {
  const chosen = (name) => input(`[name=${name}]:checked`, form)?.value;
  const words = (prefix) => ({ name: field(form, `${prefix}name`)?.value ?? "", text: field(form, `${prefix}text`)?.value ?? "" });
  const steps = field(form, "steps");
  const showFields = () => {
    for (const part of all("[data-for]", form)) part.hidden = !part.dataset.for.includes(chosen("effect"));
    steps.max = chosen("effect") === "skip" ? "3" : form.dataset.most;
    steps.disabled = steps.parentElement.hidden === true;
  };
  form.addEventListener("change", showFields);
  showFields();
  editing(form, () => ({
    type: "set_space",
    number: Number(form.dataset.number),
    effect: chosen("effect"),
    steps: steps.disabled ? 1 : Number(steps.value),
    ...words(""),
    ru: words("ru_"),
    picture: chosen("picture") ?? "none",
  }));
}

function upload(form) {
  writeCarefully(form, { "If-None-Match": "*" }, (headers, refused) => {
    const file = field(form, "file").files[0];
    const name = file.name.replace(/(\.toml)?(\.txt)?$/i, ".toml"); // a phone's editor may add .txt
    return send(fileOf(name), file, "PUT", headers, refused);
  });
}

function copy(form) {
  onSubmit(form, async () => {
    const made = await send("/api/boards", { board: form.dataset.board, name: field(form, "name").value });
    return made && open(made.board);
  });
}

const wiring = {
  space,
  upload,
  copy,
  rename: (form) => editing(form, () => ({ type: "rename", name: field(form, "name").value })),
  "by-number": (form) => onSubmit(form, () => location.assign(one("#plan").dataset.spaces + field(form, "number").value)),
};
for (const form of all("form")) wiring[form.id](form);

for (const button of all("[data-delete]")) {
  button.addEventListener("click", async () => {
    if (isResting(button)) return;
    rest([button]);
    if (await send(fileOf(button.dataset.delete), {}, "DELETE", ifMatch(button))) location.replace("/boards");
  });
}
rest(all("[data-delete], [data-then]")); // the second half of a double tap can land on the page that the first has loaded

one("#plan")?.addEventListener("click", (event) => {
  const { spaces } = one("#plan").dataset;
  const nearest = nearestTo(event, all("#plan .space"));
  if (spaces && nearest.matches(".open, .hazard, .rose")) return location.assign(spaces + all("#plan .space").indexOf(nearest));
  one("#about-space").textContent = `${nearest.dataset.says} ${one("#about-space").dataset.fixed}`;
});

// The table tries one board at a time, which may be another phone's.
function showOwnTrial() {
  const tried = one("#tried");
  if (tried) tried.hidden = one("[data-board]", tried)?.dataset.board !== tried.dataset.board;
}
on("page", showOwnTrial);
showOwnTrial();

on("key", (joined) => joined || location.replace("/join"));
// A browser can bring a page back as it was, with a board that has changed since.
window.addEventListener("pageshow", (event) => event.persisted && !one("#space") && location.reload());
