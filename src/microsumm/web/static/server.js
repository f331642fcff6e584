// Requests to the server, with progress and a way to cancel.

import { byId, setText, sleep } from "./dom.js";
import { say } from "./messages.js";

const QUIET_MS = 300;
const POLL_MS = 250;
const running = new Map(); // A job of each kind, so that a setting cannot cancel an upload.

/** An error whose message is for the reader. It has a `status` if the server answered. */
export class Refusal extends Error {
  constructor(sentence, status) {
    super(sentence);
    this.status = status;
  }
}

export const CANCELLED = new Refusal("Cancelled.");
const REPLACED = new Error("Newer work has taken its place.");

export async function send(path, { as = "json", ...options } = {}) {
  let response;
  try {
    response = await fetch(path, options);
    if (response.ok) return await response[as]();
  } catch {
    throw new Refusal("The server does not answer. Is microsumm serve still running?");
  }
  const problem = await response.json().catch(() => ({}));
  throw new Refusal(problem.detail ?? "The server could not do that.", response.status);
}

export const isBusy = (kind) => running.has(kind);

export async function idle(kind) {
  while (running.has(kind)) await running.get(kind).ended;
}

/** Closing the connection is what stops the work on the server. */
export function cancel() {
  for (const { control, quiet } of running.values()) if (!quiet) control.abort(CANCELLED);
}

export const abandon = (kind) => running.get(kind)?.control.abort(REPLACED);

/**
 * Run `work(ask)` in place of earlier work of its kind; `ask(path, body)` makes its requests.
 * Gives its `value` or its `refusal`, or neither if it was itself replaced.
 */
export async function job(kind, work, { quiet = false } = {}) {
  abandon(kind);
  const name = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const own = { name, quiet, control: new AbortController() };
  const { signal } = own.control;
  const ask = (path, body, as) => {
    const json = body && !(body instanceof FormData);
    return send(path, {
      method: body ? "POST" : "GET",
      headers: { "X-Job": name, ...(json && { "Content-Type": "application/json" }) },
      body: json ? JSON.stringify(body) : body,
      signal,
      as,
    }).finally(() => signal.throwIfAborted());
  };
  let end;
  own.ended = new Promise((resolve) => (end = resolve));
  running.set(kind, own);
  follow(own);
  try {
    return { value: await work(ask) };
  } catch (error) {
    if (error === REPLACED) return {};
    if (error instanceof Refusal) return { refusal: error };
    throw error;
  } finally {
    if (running.get(kind) === own) running.delete(kind);
    if (!watched()) byId("busy").hidden = true;
    end();
  }
}

const watched = () => [...running.values()].find((own) => !own.quiet);

async function follow(own) {
  const bar = byId("busy").querySelector("progress");
  let step = null;
  for (await sleep(QUIET_MS); [...running.values()].includes(own); await sleep(POLL_MS)) {
    if (watched() !== own) continue;
    // Before asking, so that Cancel is there even if the server hangs.
    if (byId("busy").hidden) say("Working. Escape cancels.");
    byId("busy").hidden = false;
    setText(byId("step"), step?.label ?? "Working");
    if (step?.total) bar.value = step.done / step.total;
    else bar.removeAttribute("value");
    step = await send(`/api/progress/${own.name}`).catch(() => null);
  }
}
