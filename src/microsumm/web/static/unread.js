// Which lines and figures of a store the reader has yet to see. It outlasts queries and reloads.

import { all, byId, make, setText } from "./dom.js";
import { recall, remember } from "./memory.js";

const KEPT_LINES = 2000; // Four times the longest summary.

function notesOn(source, newest) {
  const { seen = [], unread = [], changed = {}, ranges = {}, readUpTo = newest } = recall(source).reading ?? {};
  return { seen: new Set(seen), unread: new Set(unread), changed, ranges, readUpTo };
}

function keep(source, notes) {
  const [seen, unread] = [notes.seen, notes.unread].map((keys) => [...keys].slice(-KEPT_LINES));
  remember(source, { reading: { ...notes, seen, unread } });
}

/** Put badges in `report`. It has `arrived` if the posts have changed and the settings have not. */
export function mark(report, source, { revision, newest }, { settings }, arrived) {
  const notes = notesOn(source, newest);
  for (const line of all("[data-key]", report)) {
    const { key } = line.dataset;
    if (!notes.seen.has(key) && (arrived || key > notes.readUpTo)) notes.unread.add(key);
    if (!notes.unread.has(key)) notes.seen.add(key);
    else line.querySelector(".text, .words").before(badge(line, "New"));
  }
  // Another time range has other figures, which is no news.
  const range = [settings.since, settings.until, settings.language].join("|");
  const last = notes.ranges[range] ?? { values: {} };
  for (const item of all("[data-figure]", report)) {
    const { figure, value } = item.dataset;
    const [name, was] = [`${range}|${figure}`, last.values[figure]];
    // A value is compared with the last one, since a toll may go back to one that was read.
    if (was ? was.value !== value && was.revision !== revision : arrived) {
      notes.changed[name] = was ? `Updated, was ${was.value}` : "Updated";
    }
    last.values[figure] = { value, revision };
    item.dataset.name = name;
    if (notes.changed[name]) item.append(badge(item, notes.changed[name]));
  }
  if (all("[data-figure]", report).length) notes.ranges[range] = last;
  keep(source, notes);
}

function badge(item, text) {
  item.dataset.new = "";
  return make("span", { className: "badge", lang: "en" }, text);
}

/** Only what is on the page: a line that a query hides has not been read. */
export function markRead(source, newest) {
  const notes = { ...notesOn(source, newest), readUpTo: newest };
  for (const item of all("#view [data-new]")) {
    const { key, name } = item.dataset;
    if (key) notes.seen.add(key);
    notes.unread.delete(key);
    delete notes.changed[name];
    delete item.dataset.new;
    item.querySelector(".badge").remove();
  }
  keep(source, notes);
  showCount();
}

export function showCount() {
  const { size } = new Set(all("#view [data-new]").map(({ dataset }) => dataset.key ?? dataset.name));
  setText(byId("news"), size ? `${size} unread` : "");
  byId("read").hidden = !size;
}
