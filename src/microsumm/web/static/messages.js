// What the page tells the reader. `actions` are buttons that offer a way on, by their labels.

import { all, byId, make, setText } from "./dom.js";

function fill(box, sentence, actions) {
  if (box.contains(document.activeElement)) byId("main").focus({ preventScroll: true });
  for (const button of all("button", box)) button.remove();
  box.hidden = !sentence;
  setText(box.firstElementChild, sentence);
  for (const [label, act] of Object.entries(actions)) {
    if (!act) continue;
    const onclick = () => {
      fill(box, "", {});
      act();
    };
    box.append(make("button", { onclick }, label));
  }
}

/** For screen readers only. */
export const say = (sentence) => setText(byId("status"), sentence);

export const complain = (sentence, actions = {}) => fill(byId("error"), sentence, actions);

/** It stays until the reader does something else. */
export function note(sentence, actions = {}) {
  fill(byId("note"), sentence, { ...actions, OK: () => {} });
  if (sentence) say(sentence);
}
