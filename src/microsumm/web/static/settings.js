// The side panel shows the address's settings, and those become a request.

import { listOf, under } from "./address.js";
import { all, byId, make, showFor } from "./dom.js";
import { patch } from "./patch.js";

export const form = byId("settings");
const fields = form.elements;
const MOMENTS = ["since", "until"];
const SHARED = ["query", "language", "seed", "title"];
const OWN = {
  brief: ["place", "words", "timezone"],
  posts: ["place", "method", "every", "pick"],
  themes: ["place", "n", "by"],
  places: [],
};
export const VIEWS = Object.keys(OWN);
let filled = {};

export const viewOf = (state) => (Object.hasOwn(OWN, state.view) ? state.view : "brief");

const methodOf = (state) => state.method ?? fields.method.querySelector("[value='']").text;

export function valueOf(field) {
  if (field.type !== "checkbox") return field.value.trim();
  return all(`[name=${field.name}]:checked`, form).map((box) => box.value).join(",");
}

/** The body of a request for the view of `state`. */
export function request(state) {
  const view = viewOf(state);
  const settings = Object.fromEntries([...SHARED, ...OWN[view]].map((name) => [name, state[name]]));
  for (const name of MOMENTS) {
    settings[name] = state[name] && [state[name], state[`${name}-time`]].filter(Boolean).join("T");
  }
  if (state.theme && view !== "themes") {
    settings.theme = { post: state.theme, among: { ...under("theme", state), drop: listOf(state["theme.drop"]) } };
  }
  if (view === "posts") {
    settings[state.unit ? "words" : "k"] = state.length;
    settings.options = under(methodOf(state), state);
  }
  const compare = view === "posts" ? listOf(state.compare) : [];
  return { view, settings, compare, pin: listOf(state.pin), drop: listOf(state.drop) };
}

/** A sentence on what is set only by half, which a request would silently leave out. */
export function unfinished(state) {
  const undated = MOMENTS.find((name) => state[`${name}-time`] && !state[name]);
  if (undated) return `“${labelOf(fields[undated])}” needs a date as well as a time.`;
  if (viewOf(state) === "posts" && state.unit && !state.length) return "“Length” needs a number of words.";
  const bad = all("input", form).find((field) => field.validity.badInput && !field.closest("[hidden]"));
  return bad ? `“${labelOf(bad)}” is not a whole ${bad.type}.` : "";
}

const labelOf = (field) => field.closest("label, fieldset").firstElementChild.textContent;

/** Only fields whose setting has changed are touched, since another may be being typed in. */
export function show(state) {
  for (const field of all("[name]", form)) {
    const value = state[field.name] ?? "";
    if (field.type === "checkbox") field.checked = listOf(value).includes(field.value);
    else if (value !== (filled[field.name] ?? "") && value !== valueOf(field)) field.value = value;
    // A setting that is in force is never folded away.
    if (value && !filled[field.name]) field.closest("details")?.setAttribute("open", "");
  }
  filled = state;
  showFor(viewOf(state), form);
  const method = methodOf(state);
  for (const options of all("[data-method]", form)) options.hidden = options.dataset.method !== method;
  const full = listOf(state.compare).length >= byId("compare").dataset.limit;
  for (const box of fields.compare) box.disabled = !box.checked && (full || box.value === method);
}

export function showSource(source) {
  form.closest("aside").hidden = !source;
  if (!source) return;
  const [name, size] = byId("source").children;
  name.textContent = source.name;
  size.textContent = source.live ? "live" : `${source.posts.toLocaleString("en")} post${source.posts === 1 ? "" : "s"}`;
  for (const button of all("[data-upload]", form)) button.hidden = !source.isUpload;
  // These bounds make the date picker open at the event.
  for (const date of MOMENTS.map((moment) => fields[moment])) {
    date.min = source.first?.slice(0, 10) ?? "";
    date.max = (!source.live && source.last?.slice(0, 10)) || "";
  }
  byId("times").hidden = !source.first && !source.live;
}

export function showMarks({ pinned = [], dropped = [] }) {
  for (const [id, marks, kind, label] of [["pinned", pinned, "pin", "Unpin"], ["dropped", dropped, "drop", "Restore"]]) {
    const items = marks.map(({ token, text }) => {
      const words = text ?? "No longer among the posts";
      const button = make("button", { type: "button", ariaLabel: `${label}: ${words.slice(0, 60)}` }, label);
      Object.assign(button.dataset, { do: "unmark", kind, value: token });
      return make("li", { id: `${kind}-${token}` }, make("bdi", { title: words }, words), button);
    });
    const hadFocus = byId(id).contains(document.activeElement);
    patch(byId(id).querySelector("ul"), make("ul", {}, ...items));
    byId(id).hidden = !marks.length;
    if (hadFocus && document.activeElement === document.body) {
      (byId(id).querySelector("button") ?? byId("main")).focus({ preventScroll: true });
    }
  }
}
