// Requests to the server, one at a time, with progress and a way to cancel.

import { say } from "./messages.js";

const QUIET_MS = 300;
const POLL_MS = 250;
const IDLE_MS = 20;
const busy = document.getElementById("busy");
let running = null;

export class Refusal extends Error {
  constructor(sentence, status) {
    super(sentence);
    this.status = status;
  }
}

export async function send(path, options) {
  const response = await fetch(path, options).catch((error) => {
    if (error.name === "AbortError") throw error;
    throw new Refusal("The server does not answer. Is microsumm serve still running?");
  });
  if (response.ok) return response;
  const problem = await response.json().catch(() => ({}));
  throw new Refusal(problem.detail ?? "The server could not do that.", response.status);
}

export const isBusy = () => running !== null;

export async function idle() {
  while (isBusy()) await pause(IDLE_MS);
}

/** Closing the connection is what stops the work on the server. */
export const cancel = () => running?.abort();

/** Cancel earlier work and run `work(ask)`, where `ask(path, body)` makes its requests. */
export async function job(work, { quiet = false } = {}) {
  cancel();
  const own = (running = new AbortController());
  const name = crypto.getRandomValues(new Uint32Array(4)).join("-");
  const ask = (path, body) => {
    const json = body && !(body instanceof FormData);
    return send(path, {
      method: body ? "POST" : "GET",
      headers: { "X-Job": name, ...(json && { "Content-Type": "application/json" }) },
      body: json ? JSON.stringify(body) : body,
      signal: own.signal,
    });
  };
  if (!quiet) follow(name, own);
  try {
    return await work(ask);
  } finally {
    if (running === own) {
      running = null;
      busy.hidden = true;
    }
  }
}

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

async function follow(name, own) {
  const bar = busy.querySelector("progress");
  for (await pause(QUIET_MS); running === own; await pause(POLL_MS)) {
    const step = await send(`/api/progress/${name}`).then((r) => r.json(), () => null);
    if (running !== own) return;
    if (busy.hidden) say("Working. Escape cancels.");
    busy.hidden = false;
    document.getElementById("step").textContent = step?.label ?? "Sending";
    if (step?.total) bar.value = step.done / step.total;
    else bar.removeAttribute("value");
  }
}
