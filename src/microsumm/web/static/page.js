// What each control does.

import { complain, offerReading, say, withFields } from "./messages.js";
import { Refusal, cancel, idle, isBusy, job, pause, send } from "./server.js";
import * as settings from "./settings.js";
import * as view from "./view.js";

const TYPING_MS = 300;
const LIVE_MS = 2000;
const byId = (id) => document.getElementById(id);
const reading = byId("reading");

let source = null; // What the server said of the posts, and the upload that they came from.
let shown = null; // The request whose answer is on the page.
let offered = null; // The files last chosen, whether or not they could be read.
let asked = ""; // The settings last sent, so that one edit is not sent twice.
let typing;

async function attempt(work, options) {
  try {
    await job(work, options);
    complain("");
  } catch (error) {
    if (error.name === "AbortError") return;
    complain(error instanceof Refusal ? error.message : "The answer did not arrive. Try again.");
  }
}

function forget() {
  if (source?.upload) fetch(`/api/sources/${source.id}`, { method: "DELETE", keepalive: true });
}

/** The server forgets uploads to make room, and the browser still has them. */
async function askAbout(ask, path, body) {
  try {
    return await ask(path(source.id), body);
  } catch (error) {
    if (error.status !== 404 || !source.upload) throw error;
    source.id = (await (await ask("/api/sources", source.upload)).json()).id;
    return ask(path(source.id), body);
  }
}

async function draw(ask, body, { arrived = false } = {}) {
  let html;
  try {
    html = await (await askAbout(ask, (id) => `/view/${id}`, body)).text();
  } catch (error) {
    // What stays on the page no longer answers the settings beside it.
    if (!arrived) byId("view").classList.add("stale");
    asked = "";
    throw error;
  }
  const stillNew = view.newKeys();
  view.show(html);
  for (const notice of document.querySelectorAll("#view .notice")) {
    notice.textContent = withFields(notice.textContent);
  }
  view.markNew(arrived && shown ? undefined : stillNew);
  shown = { ...body, revision: view.about().revision };
  byId("view").classList.remove("stale");
  byId("downloads").hidden = false;
  showNews();
  const news = view.newKeys().size;
  if (!arrived) say([view.about().headline, byId("picked")?.textContent].filter(Boolean).join(". "));
  else if (news !== stillNew.size) say(byId("news").textContent);
}

function summarize(extra) {
  clearTimeout(typing);
  settings.tidy();
  const body = { ...settings.read(), ...extra };
  if (JSON.stringify(body) === asked) return;
  asked = JSON.stringify(body);
  attempt((ask) => draw(ask, { ...body, revision: shown?.revision }));
}

async function begin(ask, response, upload) {
  const next = { ...(await response.json()), upload };
  forget();
  [source, shown, asked] = [next, null, ""];
  view.show("");
  view.markAllSeen({ afresh: true });
  settings.startOn(source);
  document.title = `${source.name} · microsumm`;
  reading.hidden = !upload;
  byId("downloads").hidden = true;
  byId("live").hidden = !source.live;
  byId("back")?.toggleAttribute("hidden", source.id === document.body.dataset.served);
  showNews();
  await draw(ask, settings.read());
}

function open(id) {
  attempt(async (ask) => begin(ask, await ask(`/api/sources/${id}`)));
}

function upload(files) {
  const limit = byId("files").dataset.limit;
  if (files.reduce((sum, file) => sum + file.size, 0) > limit) {
    complain(`That is more than ${(limit / 1e6).toLocaleString("en")} MB. Open it with: microsumm serve FILE`);
    return;
  }
  offered = files;
  const body = new FormData();
  for (const file of files) body.append("files", file);
  for (const [name, value] of settings.filled(reading)) body.append(name, value);
  attempt(async (ask) => {
    const response = await ask("/api/sources", body).catch((error) => {
      if (error.status === 400) offerReading(error.message);
      throw error;
    });
    await begin(ask, response, body);
  });
}

function uploadNew(files) {
  if (!files.length) return;
  reading.reset();
  reading.firstElementChild.open = false;
  upload([...files]);
}

async function download({ format, ending }) {
  // Leaving a field for this button has just asked for another summary.
  await idle();
  if (!shown) return;
  const { compare, ...body } = shown;
  attempt(async (ask) => {
    const response = await askAbout(ask, (id) => `/api/sources/${id}/summary`, { ...body, format });
    const link = document.createElement("a");
    link.href = URL.createObjectURL(await response.blob());
    link.download = `${source.name.replace(/\.\w+$/, "")} summary.${ending}`;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  });
}

const isPaused = () => document.querySelector("[data-do=pause]").ariaPressed === "true";

function showNews() {
  const count = view.newKeys().size;
  const state = isPaused() ? "Paused." : "Following the store.";
  byId("news").textContent = count ? `${state} ${count} new since you last looked.` : state;
  byId("seen").hidden = !count;
}

async function followStore() {
  let tried;
  for (let wait = LIVE_MS; ; await pause(wait)) {
    if (!source?.live || isPaused() || document.hidden) continue;
    const started = performance.now();
    const following = source;
    try {
      const revision = await (await send(`/api/sources/${source.id}/revision`)).json();
      if (source !== following || isBusy() || [shown?.revision, tried].includes(revision)) continue;
      tried = revision;
    } catch (error) {
      complain(error.message);
      shown &&= { ...shown, revision: undefined };
      tried = undefined;
      continue;
    }
    const update = (ask) => draw(ask, settings.read(), { arrived: true });
    await attempt(update, { quiet: true });
    if (!byId("error").textContent) tried = undefined;
    // A large, busy store should leave the machine time for other things.
    wait = Math.max(LIVE_MS, 2 * (performance.now() - started));
  }
}

function mark(button) {
  const text = button.closest(".line").querySelector(".text").cloneNode(true);
  text.querySelector(".badge")?.remove();
  settings.toggle(button.dataset.do, button.value, text.textContent);
  summarize();
}

function stop() {
  if (!isBusy()) return;
  cancel();
  complain("Cancelled.");
}

const actions = {
  choose: () => byId("files").click(),
  paste: () => byId("paste").showModal(),
  sample: () => open("sample"),
  served: () => open(document.body.dataset.served),
  download: (button) => download(button.dataset),
  pin: mark,
  drop: mark,
  pick: (control) => summarize({ pick: control.dataset.pick }),
  cancel: stop,
  seen() {
    view.markAllSeen();
    showNews();
    byId("main").focus();
  },
  pause(button) {
    button.ariaPressed = !isPaused();
    showNews();
  },
};

document.addEventListener("click", ({ target }) => {
  const control = target.closest("[data-do]");
  if (control) actions[control.dataset.do](control);
});
document.addEventListener("keydown", ({ key }) => key === "Escape" && !byId("busy").hidden && stop());

settings.form.addEventListener("change", () => summarize());
settings.form.addEventListener("input", ({ target }) => {
  clearTimeout(typing);
  if (target.name === "length" && target.value) typing = setTimeout(summarize, TYPING_MS);
  if (target.name === "query" && !target.value) summarize();
});
for (const [form, act] of [[settings.form, () => summarize()], [reading, () => upload(offered)]]) {
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    act();
  });
}
byId("files").addEventListener("change", ({ target }) => {
  uploadNew(target.files);
  target.value = "";
});
byId("paste").addEventListener("submit", ({ submitter, target }) => {
  if (submitter.value) uploadNew([new File([target.querySelector("textarea").value], "Pasted posts")]);
});
for (const type of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(type, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    document.body.classList.toggle("dragging", type === "dragover");
    if (type !== "drop") return;
    const folder = [...event.dataTransfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory);
    if (folder) complain("That is a folder. Drop the files in it, or a zip of it.");
    else uploadNew(event.dataTransfer.files);
  });
}
addEventListener("pagehide", forget);

byId("times").open = matchMedia("(min-width: 48.01rem)").matches;
settings.tidy();
if (document.body.dataset.served) actions.served();
followStore();
