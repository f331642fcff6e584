export const byId = (id) => document.getElementById(id);

export const all = (selector, parent = document) => [...parent.querySelectorAll(selector)];

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

/** Setting the same text again would make a screen reader repeat it, and end a selection. */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** Show only the parts of `parent` that apply to a view. */
export function showFor(view, parent) {
  for (const part of all("[data-views]", parent)) part.hidden = !part.dataset.views.split(" ").includes(view);
}

export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
