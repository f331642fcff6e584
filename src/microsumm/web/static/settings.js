// The form of settings, as the body of a request.

export const form = document.getElementById("settings");
const field = (name) => form.querySelector(`[name="${name}"]:not([data-method] *)`);
const ticked = (name) => [...form.querySelectorAll(`[name="${name}"]:checked`)].map((b) => b.value);

export const filled = (parent) =>
  [...parent.querySelectorAll("[name]")].filter((f) => f.value).map((f) => [f.name, f.value]);

export function read() {
  const text = (name) => field(name).value.trim() || undefined;
  const moment = (name) => text(name) && [text(name), text(`${name}-time`)].filter(Boolean).join("T");
  return {
    [text("unit")]: text("length"),
    method: text("method"),
    options: Object.fromEntries(filled(form.querySelector("[data-method]:enabled") ?? new DocumentFragment())),
    query: text("query"),
    since: moment("since"),
    until: moment("until"),
    every: text("every"),
    language: text("language"),
    place: text("place"),
    seed: text("seed"),
    compare: ticked("compare"),
    // A timeline takes no pins. They are kept for when it is turned off.
    pin: text("every") ? [] : ticked("pin"),
    drop: ticked("drop"),
  };
}

/** Offer only what applies to the chosen method. */
export function tidy() {
  const method = field("method").value;
  for (const options of form.querySelectorAll("[data-method]")) {
    options.hidden = options.disabled = options.dataset.method !== method;
  }
  const compare = document.getElementById("compare");
  const boxes = [...compare.querySelectorAll("input")];
  boxes.find((box) => box.value === method).checked = false;
  const full = ticked("compare").length >= compare.dataset.limit;
  for (const box of boxes) box.disabled = box.value === method || (full && !box.checked);
}

/** Clear what was about the previous posts. */
export function startOn(source) {
  for (const label of form.querySelectorAll(".marked label")) label.remove();
  for (const name of ["query", "since", "since-time", "until", "until-time", "every", "language", "place"]) {
    field(name).value = "";
  }
  // These bounds make the date picker open at the event.
  for (const date of [field("since"), field("until")]) {
    date.min = source.first?.slice(0, 10) ?? "";
    date.max = (!source.live && source.last?.slice(0, 10)) || "";
  }
  document.getElementById("times").hidden = !source.first && !source.live;
  form.hidden = false;
}

/** Pin or drop a post, or undo that. It cannot be both. */
export function toggle(kind, index, text) {
  const was = ticked(kind).includes(index);
  form.querySelector(`.marked [value="${index}"]`)?.parentElement.remove();
  if (was) return;
  const make = (tag, properties) => Object.assign(document.createElement(tag), properties);
  const label = make("label", { title: text });
  label.append(
    make("input", { type: "checkbox", name: kind, value: index, checked: true }),
    make("bdi", { textContent: text }),
  );
  document.getElementById(kind).append(label);
}
