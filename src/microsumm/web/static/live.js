// Follow a store, and say how fresh the page is.

import { byId, setText } from "./dom.js";
import { isBusy, send } from "./server.js";
import { draw, heldRevision, hold, page } from "./show.js";

const CHECK_MS = 2000;
const PATIENCE_MS = 8000; // A status takes milliseconds, even while the server works.
const BEHIND_MS = 60_000;
const UNITS = [["day", 86400], ["hour", 3600], ["minute", 60], ["second", 1]];

let status = null; // The last that the server gave.
let silence = ""; // Why there is no newer one.
let behindSince = null;
let restUntil = 0;
let timer;

function moment(time) {
  if (!time) return "none";
  const zone = { timeZone: "UTC", timeZoneName: "short" };
  const clock = new Date(time).toLocaleString("en-GB", { day: "numeric", month: "short", hour: "2-digit", minute: "2-digit", ...zone });
  if (silence) return clock;
  const age = Math.max((new Date(status.now) - new Date(time)) / 1000, 0);
  const [unit, seconds] = UNITS.find(([, length]) => age >= length) ?? UNITS.at(-1);
  return `${clock} (${new Intl.RelativeTimeFormat("en").format(-Math.floor(age / seconds), unit)})`;
}

function showPulse() {
  const paused = Boolean(heldRevision());
  const behind = status && status.revision !== page.answer?.revision;
  behindSince = behind && !paused ? (behindSince ?? Date.now()) : null;
  const lagging = behindSince && Date.now() - behindSince > BEHIND_MS ? ["The page is behind the store."] : [];
  const warnings = silence ? [`${silence} This page may be out of date.`] : [...(status?.warnings ?? []), ...lagging];
  const state = paused ? `Paused${behind ? ", with newer posts waiting" : ""}.` : status && !warnings.length ? "Live." : "";
  const times = status ? `Last post: ${moment(status.last_post)}. Last check: ${moment(status.last_check)}.` : "";
  setText(byId("warnings"), warnings.join(" "));
  setText(byId("pulse"), `${state} ${times}`);
  byId("pause").ariaPressed = paused;
}

async function update() {
  const started = performance.now();
  const before = page.answer;
  await draw({ arrived: true });
  if (page.answer !== before) behindSince = null;
  // A large, busy store should leave the machine time for other things.
  restUntil = performance.now() + (performance.now() - started);
  showPulse();
}

export async function check() {
  clearTimeout(timer);
  const { source } = page;
  if (source?.live && !document.hidden) {
    try {
      status = await send(`/api/sources/${source.id}/status`, { signal: AbortSignal.timeout(PATIENCE_MS) });
      silence = "";
    } catch (error) {
      silence = error.status ? error.message : "The server does not answer.";
    }
    showPulse();
    const isFree = source === page.source && !isBusy("view") && !page.isCancelled && performance.now() >= restUntil;
    if (isFree && !silence && behindSince) update();
  }
  clearTimeout(timer);
  timer = setTimeout(check, CHECK_MS);
}

export function togglePause() {
  hold(heldRevision() ? null : page.answer?.revision);
  showPulse();
  check();
}
