// What each control does. Most change the address, and show.js does the rest.

import * as address from "./address.js";
import { byId } from "./dom.js";
import { download } from "./downloads.js";
import * as live from "./live.js";
import { note } from "./messages.js";
import { follow } from "./report.js";
import { cancel } from "./server.js";
import * as settings from "./settings.js";
import { change, draw, go, page } from "./show.js";
import * as sources from "./sources.js";
import { markRead } from "./unread.js";
import * as uploads from "./uploads.js";

const TYPING_MS = 300;
const QUOTED = 60;
let typing;
let edited = null; // The field whose edits make one step of Back.

const marks = (kind) => address.listOf(address.current()[kind]);
const without = (kind, token) => marks(kind).filter((other) => other !== token).join(",");
const withMark = (kind, token) => [...new Set([...marks(kind), token])].join(",");
const withoutTheme = () => address.only(address.current(), (name) => name.split(".")[0] !== "theme");

function drop({ value }, button) {
  const wasPinned = marks("pin").includes(value);
  const text = button.closest("[data-key]").querySelector(".text, .words").textContent;
  change({ drop: withMark("drop", value), pin: without("pin", value) });
  const Undo = () => change({ drop: without("drop", value), ...(wasPinned && { pin: withMark("pin", value) }) });
  note(`Dropped: ${text.slice(0, QUOTED)}${text.length > QUOTED ? "…" : ""}`, { Undo });
}

/** The settings that found the theme go with it, so that a drop or a query cannot regroup it. */
function narrowToTheme({ value }) {
  const drop = page.answer.dropped.map((mark) => mark.index).filter((index) => index !== null).join(",");
  const among = Object.entries({ ...page.shown.request.settings, drop }).map(([name, set]) => [`theme.${name}`, set]);
  go({ ...withoutTheme(), view: "posts", pick: "", theme: value, ...Object.fromEntries(among) });
}

const actions = {
  choose: () => uploads.choose(),
  paste: () => byId("paste").showModal(),
  open: ({ value }) => sources.open(value),
  reading: uploads.offerCurrent,
  close: sources.close,
  afresh() {
    const before = address.current();
    sources.startAfresh();
    note("Settings, pins and drops are cleared.", { Undo: () => go(before) });
  },
  view: ({ value }) => go({ ...address.current(), view: value === "brief" ? "" : value }),
  theme: narrowToTheme,
  place: ({ value }) => change({ view: "posts", place: value }),
  widen: ({ value }) => (value === "theme" ? go({ ...withoutTheme(), pick: "" }) : change({ place: "" })),
  pin({ value }) {
    const pin = marks("pin").includes(value) ? without("pin", value) : withMark("pin", value);
    change({ pin, drop: without("drop", value) });
  },
  drop,
  unmark: ({ kind, value }) => change({ [kind]: without(kind, value) }),
  pick: ({ value }) => change({ pick: value }),
  download,
  cancel,
  pause: live.togglePause,
  read() {
    byId("pause").focus();
    markRead(page.source, page.answer.newest);
  },
  unfold: (_, button) => (button.ariaExpanded = button.ariaExpanded !== "true"),
};

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (link) {
    event.preventDefault();
    follow(link);
  }
  const control = event.target.closest("[data-do]");
  // The second half of a double click would land on whatever has taken the first one's place.
  const isEcho = event.detail > 1 && !["pick", "unfold"].includes(control?.dataset.do);
  if (control && !isEcho) actions[control.dataset.do](control.dataset, control);
});

document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape" || document.querySelector("dialog[open]")) return;
  // Browsers would empty a search field.
  event.preventDefault();
  cancel();
});

function apply(field) {
  clearTimeout(typing);
  const changes = { [field.name]: settings.valueOf(field) };
  // A date field has a value after each digit of the year.
  if (field.type === "date" && field.value.startsWith("0")) return;
  const { first, last, live: isLive } = page.source ?? {};
  const onlyDay = !isLive && first?.slice(0, 10) === last?.slice(0, 10) && first?.slice(0, 10);
  if (field.type === "time" && field.value && onlyDay) changes[field.name.replace("-time", "")] = onlyDay;
  if (Object.entries(changes).every(([name, value]) => value === (address.current()[name] ?? ""))) {
    if (field.validity.badInput || !byId("error").hidden) draw();
    return;
  }
  change(changes, { replace: edited === field });
  edited = ["number", "date", "time"].includes(field.type) ? field : null;
}

settings.form.addEventListener("change", ({ target }) => apply(target));
settings.form.addEventListener("input", ({ target }) => {
  clearTimeout(typing);
  if (target.type === "number" && target.value) typing = setTimeout(apply, TYPING_MS, target);
  if (target.type === "search" && !target.value) apply(target);
});
settings.form.addEventListener("focusout", ({ target }) => {
  edited = null;
  // A date or time that is only half typed makes no change event.
  if (target.validity?.badInput) draw();
});
settings.form.addEventListener("submit", (event) => event.preventDefault());

addEventListener("popstate", () => {
  edited = null;
  note("");
  draw({ top: address.notedPlace() });
});
addEventListener("scrollend", address.notePlace);
for (const type of ["adopted", "visibilitychange"]) document.addEventListener(type, live.check);
uploads.onArrival(sources.begin);

history.scrollRestoration = "manual";
if (!address.current().posts && "served" in document.body.dataset) sources.open("served", { replace: true });
else draw({ top: address.notedPlace() });
