// The address holds all that a person has set, so a reload, Back or a bookmark gives the same view.
// It is in the fragment, which browsers send to no server.

export const current = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export const listOf = (value) => (value ? value.split(",") : []);

/** The entries of `state` whose names pass a test. */
export const only = (state, test) => Object.fromEntries(Object.entries(state).filter(([name]) => test(name)));

/** Those named `prefix.name`, by their bare names. */
export function under(prefix, state) {
  const own = Object.entries(state).filter(([name]) => name.startsWith(`${prefix}.`));
  return Object.fromEntries(own.map(([name, value]) => [name.slice(prefix.length + 1), value]));
}

/** Returns whether the address has changed. Empty values are defaults, and are left out. */
export function write(state, { replace = false } = {}) {
  const fragment = new URLSearchParams(Object.entries(state).filter(([, value]) => value)).toString();
  if (fragment === location.hash.slice(1)) return false;
  notePlace();
  history[replace ? "replaceState" : "pushState"](null, "", fragment ? `#${fragment}` : "/");
  return true;
}

export const notePlace = () => history.replaceState({ top: scrollY }, "");

export const notedPlace = () => history.state?.top ?? 0;
