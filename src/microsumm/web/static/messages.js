// What the page tells the reader. Messages name the command's flags; for an upload, those are fields.

const FLAG = /--[a-z][a-z-]+/g;
const reading = document.getElementById("reading");

function fieldFor(flag) {
  return reading.hidden ? null : reading.elements[flag.slice(2).replaceAll("-", "_")];
}

export function withFields(sentence) {
  return sentence.replace(FLAG, (flag) => {
    const label = fieldFor(flag)?.labels[0].firstElementChild.textContent;
    return label ? `“${label}”` : flag;
  });
}

/** For screen readers only. */
export function say(sentence) {
  document.getElementById("status").textContent = sentence;
}

export function complain(sentence) {
  document.getElementById("error").textContent = withFields(sentence);
}

export function offerReading(refusal) {
  reading.hidden = false;
  reading.firstElementChild.open = true;
  fieldFor(refusal.match(FLAG)?.[0] ?? "")?.focus();
}
