// Put a report from the server on the page without losing the reader's place, and mark what is new.

const view = document.getElementById("view");
const all = (selector) => [...view.querySelectorAll(selector)];
let seen = new Set();

export const about = () => document.getElementById("chosen")?.dataset ?? {};

export function show(html) {
  const open = all("details[open]").map((details) => details.id);
  const focused = view.contains(document.activeElement) ? document.activeElement : null;
  const place = all(".line").indexOf(focused?.closest(".line"));
  const owner = focused?.closest("[id]").id;
  view.innerHTML = html;
  for (const id of open) document.getElementById(id)?.setAttribute("open", "");
  if (!focused) return;
  const again = document.getElementById(owner);
  // The line that has taken a dropped one's place takes the focus too.
  const heir = all(".line")[Math.min(place, all(".line").length - 1)];
  const target = again?.id === focused.id ? again : again?.querySelector(focused.tagName);
  (target ?? heir?.querySelector("[data-do=drop]"))?.focus({ preventScroll: true });
}

export function markAllSeen({ afresh = false } = {}) {
  if (afresh) seen = new Set();
  for (const item of all("[data-key]")) {
    seen.add(item.dataset.key);
    item.classList.remove("new");
  }
  for (const badge of all(".badge")) badge.remove();
}

export const newKeys = () => new Set(all(".new").map((item) => item.dataset.key));

/** Mark the lines and figures that the reader has not seen: all of them, or those in `only`. */
export function markNew(only) {
  for (const item of all("[data-key]")) {
    const { key } = item.dataset;
    if (only && !only.has(key)) seen.add(key);
    if (seen.has(key)) continue;
    item.classList.add("new");
    const badge = Object.assign(document.createElement("span"), { className: "badge", lang: "en" });
    // Beside its label, a figure's badge would read as "12 new dead".
    const figure = item.matches(".figure");
    badge.append(figure ? "Updated" : "New");
    if (figure) item.append(badge);
    else item.querySelector(".text").prepend(badge);
  }
}
