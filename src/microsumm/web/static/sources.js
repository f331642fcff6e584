// Open a set of posts, with the work that was done on it before.

import * as address from "./address.js";
import { recall, remember } from "./memory.js";
import { complain, note } from "./messages.js";
import { abandon, job, send } from "./server.js";
import { adopt, draw, go, page } from "./show.js";

/** These say which posts, and the others what is asked of them. */
const isAboutSource = (name) => ["posts", "name"].includes(name) || name.startsWith("read.");
const workIn = (state) => address.only(state, (name) => !isAboutSource(name));

export const startAfresh = () => go(address.only(address.current(), isAboutSource));

export function begin(source, { reading, again, before, replace }) {
  const now = address.current();
  const earlier = again ? {} : workIn(recall(source).state ?? {});
  // What was set while the posts were on their way is meant for them.
  const work = workIn(again ? now : address.only(now, (name) => now[name] !== before[name]));
  const read = Object.entries(reading ?? {}).map(([name, value]) => [`read.${name}`, value]);
  const own = { posts: source.id, name: reading && source.name, ...Object.fromEntries(read) };
  const top = again ? scrollY : 0;
  address.write({ ...own, ...earlier, ...work }, { replace });
  adopt(source);
  draw({ top });
  const isRestored = Object.keys(earlier).some((name) => name !== "view");
  note(isRestored ? "Your last settings for these posts are back." : "", { "Start afresh": startAfresh });
}

export async function open(id, options) {
  const before = address.current();
  const { value, refusal } = await job("upload", (ask) => ask(`/api/sources/${id}`));
  if (value) begin(value, { before, ...options });
  if (refusal) complain(refusal.message, { "Try again": () => open(id, options) });
}

export async function close() {
  const { source } = page;
  abandon("upload");
  go({});
  remember(source, null);
  await send(`/api/sources/${source.id}`, { method: "DELETE", as: "text" }).catch(({ message }) => complain(message));
}
