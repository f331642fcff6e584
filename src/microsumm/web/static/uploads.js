// Send files to the server, and settle how they are read.

import { current, under } from "./address.js";
import { all, byId } from "./dom.js";
import { complain } from "./messages.js";
import { Refusal, job } from "./server.js";

const dialog = byId("reading");
const form = dialog.querySelector("form");
const sent = new Map(); // By the id of their posts, since the server may forget those.

let offered = null; // What the dialog is about: `{ name, files, again }`.
let chosenAgain = null; // How to read what comes from the file picker, if it was read before.
let arrive;

/** `then(source, { reading, again, before })` is called with the posts of each upload. */
export const onArrival = (then) => (arrive = then);

const nameOf = (files) => files[0].name + (files.length > 1 ? ` and ${files.length - 1} more` : "");

/** Since it was chosen. Chromium then refuses to read it, and Firefox would send its old length. */
async function hasChanged(file) {
  let size = 0;
  const counter = new WritableStream({ write: (chunk) => void (size += chunk.length) });
  return file.stream().pipeTo(counter).then(() => size !== file.size, () => true);
}

async function post(ask, files, reading) {
  const body = new FormData();
  for (const file of files) {
    if (await hasChanged(file)) {
      throw new Refusal(`${file.name} has changed or moved since you chose it. Choose the file again.`, 400);
    }
    body.append("files", file);
  }
  for (const [name, value] of Object.entries(reading)) body.append(name, value);
  const source = await ask("/page/upload", body);
  sent.set(source.id, files);
  return source;
}

/** The new id of posts that the server has forgotten, if the browser still has their files. */
export async function resend(ask, state) {
  const files = sent.get(state.posts);
  return files && (await post(ask, files, under("read", state))).id;
}

/** Files that are read `again` keep the settings, pins and drops that are on the page. */
export async function upload(files, { reading = {}, again = false } = {}) {
  const limit = byId("files").dataset.limit;
  if (files.reduce((sum, file) => sum + file.size, 0) > limit) {
    complain(`That is more than ${(limit / 1e6).toLocaleString("en")} MB. Open it with: microsumm serve FILE`);
    return;
  }
  complain("");
  const before = current();
  const { value, refusal } = await job("upload", (ask) => post(ask, files, reading));
  if (value) arrive(value, { reading, again, before });
  else if (refusal?.status === 400) offer({ name: nameOf(files), files, again }, reading, refusal.message);
  else if (refusal) complain(refusal.message, { "Try again": () => upload(files, { reading, again }) });
}

export function choose(how = null) {
  chosenAgain = how;
  byId("files").click();
}

export const chooseAgain = () => choose({ reading: under("read", current()), again: true });

export function offerCurrent() {
  const state = current();
  offer({ name: state.name, files: sent.get(state.posts), again: true }, under("read", state));
}

function offer(about, reading, refusal = "") {
  offered = about;
  dialog.querySelector("h2 bdi").textContent = about.name;
  Object.assign(dialog.querySelector(".message"), { textContent: refusal, hidden: !refusal });
  const fields = all("[name]", form);
  for (const field of fields) {
    if (field.type === "checkbox") field.checked = field.name in reading;
    else field.value = reading[field.name] ?? "";
  }
  // After a reload the browser no longer has the files.
  form.querySelector("[value=read]").disabled = !about.files;
  dialog.showModal();
  fields.find((field) => refusal.includes(`“${field.labels[0].querySelector("span").textContent}”`))?.focus();
}

form.addEventListener("submit", ({ submitter }) => {
  const reading = Object.fromEntries([...new FormData(form)].filter(([, value]) => value.trim()));
  const how = { reading, again: offered.again };
  if (submitter.value === "read") upload(offered.files, how);
  if (submitter.value === "choose") {
    dialog.close();
    choose(how);
  }
});

byId("files").addEventListener("change", ({ target }) => {
  if (target.files.length) upload([...target.files], chosenAgain ?? {});
  target.value = "";
  chosenAgain = null;
});

byId("paste").addEventListener("submit", ({ submitter, target }) => {
  if (submitter.value) upload([new File([target.querySelector("textarea").value], "Pasted posts")]);
});

for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", type === "dragover");
    if (type !== "drop") return;
    for (const open of all("dialog[open]")) open.close();
    const folder = [...event.dataTransfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory);
    if (folder) complain("That is a folder. Drop the files in it, or a zip of it.");
    else upload([...event.dataTransfer.files]);
  });
}
