// What the browser keeps about each set of posts, by its fingerprint. It never keeps their text.

const KEPT = 30;

function everything() {
  try {
    return JSON.parse(localStorage.microsumm);
  } catch {
    return {};
  }
}

export const recall = (source) => everything()[`posts ${source.fingerprint}`] ?? {};

/** With `null`, all is forgotten. */
export function remember(source, values) {
  const { [`posts ${source.fingerprint}`]: own, ...others } = everything();
  const kept = Object.entries(others).slice(1 - KEPT);
  if (values) kept.push([`posts ${source.fingerprint}`, { ...own, ...values }]);
  try {
    localStorage.microsumm = JSON.stringify(Object.fromEntries(kept));
  } catch {
    // Storage is full or forbidden. The address still has the settings.
  }
}
