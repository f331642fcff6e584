// Put a report on the page without losing the reader's place.

import { all, byId, make } from "./dom.js";
import { patch } from "./patch.js";

const view = byId("view");
const LINES = "[data-key]";
const LANDMARKS = `${LINES}, [data-figure], li[data-id], .place, .foot li`;

export function parsed(html) {
  return make("template", { innerHTML: html }).content;
}

export function replace(report, top = 0) {
  const hadFocus = view.contains(document.activeElement);
  view.replaceChildren(report);
  if (hadFocus) byId("main").focus({ preventScroll: true });
  scrollTo(0, top);
}

export function update(report) {
  const focused = view.contains(document.activeElement) ? document.activeElement : null;
  const place = all(LINES, view).indexOf(focused?.closest(LINES));
  const anchors = inSight().map((element) => [element, element.getBoundingClientRect().top]);
  patch(view, report);
  const [anchor, top] = anchors.find(([element]) => element.isConnected) ?? [];
  if (anchor && scrollY) scrollBy(0, anchor.getBoundingClientRect().top - top);
  if (!focused || focused === document.activeElement) return;
  // The line in a lost one's place takes the focus, and not its Drop, which a key would press.
  const heir = all(LINES, view).slice(0, place + 1).at(-1) ?? byId("main");
  focus(focused.isConnected ? focused : heir);
}

/** What the reader is at comes first. */
function inSight() {
  const seen = all(LANDMARKS, view).filter((element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return bottom > 0 && top < innerHeight;
  });
  return [":hover", ":focus-within", "*"].flatMap((state) => seen.filter((element) => element.matches(state)));
}

function focus(element) {
  if (element.tabIndex < 0) element.tabIndex = -1;
  element.focus({ preventScroll: true });
}

/** A link within the report must not change the address, which holds the settings. */
export function follow(link) {
  const target = byId(link.getAttribute("href").slice(1));
  if (target.closest(".foot")) {
    byId("cited").querySelector("ol").replaceChildren(make("li", {}, ...target.cloneNode(true).childNodes));
    byId("cited").showModal();
  } else {
    target.scrollIntoView();
    focus(target);
  }
}

/** Pins and drops show at once, while the rest is chosen again. With `null`, that has ended. */
export function setWaiting(request) {
  view.ariaBusy = Boolean(request);
  if (!request) return;
  for (const button of all("[data-do=pin]", view)) {
    button.ariaPressed = request.pin.includes(button.dataset.value);
    button.closest(LINES).classList.toggle("leaving", request.drop.includes(button.dataset.value));
  }
}

export const setStale = (stale) => view.classList.toggle("stale", stale);

export const headline = () => view.querySelector("header > :is(.quiet, .covers)")?.textContent ?? "";
