// Make the page show what the address says.

import * as address from "./address.js";
import { all, byId, make, showFor } from "./dom.js";
import { remember } from "./memory.js";
import { complain, note, say } from "./messages.js";
import { patch } from "./patch.js";
import * as report from "./report.js";
import { CANCELLED, Refusal, abandon, isBusy, job } from "./server.js";
import * as settings from "./settings.js";
import * as unread from "./unread.js";
import { chooseAgain, resend } from "./uploads.js";

const GONE = 404;
const MOST_POSTS_AHEAD = 50_000; // With more, a step of that work would hold up the next control.

export const page = {
  source: null, // What the server has said of the posts.
  answer: null, // Its last answer, which may be a refusal.
  shown: null, // The `state`, `request` and `revision` of the report on the page.
  isCancelled: false,
};

// A pause belongs to one tab, and outlasts its reload.
const pauseKey = () => `paused ${page.source?.fingerprint}`;
export const heldRevision = () => (page.source?.live ? sessionStorage.getItem(pauseKey()) : null);

/** Hold a store's posts still at a revision, or with `null` let them go on. */
export function hold(revision) {
  if (revision) {
    sessionStorage.setItem(pauseKey(), revision);
    // This takes the place of an update that is under way, and has the server keep those posts.
    draw();
  } else sessionStorage.removeItem(pauseKey());
}

export function go(state, options) {
  const hasChanged = address.write(state, options);
  if (hasChanged) note("");
  // After a refusal, the same settings may be worth another try.
  if (hasChanged || !byId("error").hidden) draw();
}

export const change = (changes, options) => go({ ...address.current(), pick: "", ...changes }, options);

export function adopt(source) {
  page.source = source && { ...source, isUpload: !["sample", "served"].includes(source.id) };
  page.answer = page.shown = null;
  report.replace("");
  settings.showSource(page.source);
  settings.showMarks({});
  document.title = source ? `${source.name} · microsumm` : "microsumm";
  byId("bar").hidden = !source;
  byId("downloads").hidden = true;
  byId("live").hidden = !source?.live;
  byId("served").hidden = !("served" in document.body.dataset) || source?.id === "served";
  document.dispatchEvent(new Event("adopted"));
}

/** Run `work(id)` on the address's posts, which are sent again if the server has forgotten them. */
export async function withPosts(ask, work) {
  try {
    return await work(address.current().posts);
  } catch (error) {
    const posts = error.status === GONE && (await resend(ask, address.current()));
    if (!posts) throw error;
    if (page.source?.id === address.current().posts) page.source.id = posts;
    address.write({ ...address.current(), posts }, { replace: true });
    return work(posts);
  }
}

/** An update that has `arrived` by itself is quiet. After Back or a reload, `top` is the place. */
export async function draw({ arrived = false, top } = {}) {
  const state = address.current();
  settings.show(state);
  showBar(state);
  page.isCancelled = false;
  abandon("ahead");
  byId("welcome").hidden = Boolean(state.posts);
  if (!state.posts) {
    abandon("view");
    complain("");
    adopt(null);
    return;
  }
  const request = settings.request(state);
  const work = async (ask) => {
    if (page.source?.id !== state.posts) {
      adopt(null);
      adopt(await withPosts(ask, (id) => ask(`/api/sources/${id}`)));
    }
    remember(page.source, { state: address.current() });
    const unfinished = settings.unfinished(state);
    if (unfinished) throw new Refusal(unfinished, 400);
    const held = heldRevision();
    const revision = held ?? (arrived ? undefined : page.answer?.revision);
    page.answer = await withPosts(ask, (id) => ask(`/page/${id}/view`, { ...request, revision, hold: Boolean(held) }));
    if (held && held === heldRevision() && held !== page.answer.revision) {
      sessionStorage.setItem(pauseKey(), page.answer.revision);
      note("The server no longer had the paused posts, so these are the latest.");
    }
    settings.showMarks(page.answer);
    if (page.answer.refusal) throw new Refusal(page.answer.refusal, 400);
    put(request, { arrived, top });
  };
  const isFirst = !page.shown;
  if (!arrived) report.setWaiting(request);
  const { refusal } = await job("view", work, { quiet: arrived });
  if (!isBusy("view")) report.setWaiting(null);
  if (isFirst && page.shown && !isBusy("view")) workAhead(state);
  // If the server is silent during an update, the live bar says so.
  if (refusal && (refusal.status || !arrived)) refused(refusal, state);
}

/** While the first view is read, the server works out the others, and keeps them. */
function workAhead(state) {
  const { id, live, posts } = page.source;
  if (live || posts > MOST_POSTS_AHEAD) return;
  const work = async (ask) => {
    for (const view of settings.VIEWS) await ask(`/page/${id}/view?ahead=${view}`, settings.request({ ...state, view }));
  };
  job("ahead", work, { quiet: true });
}

function put(request, { arrived, top }) {
  const { source, answer, shown } = page;
  const next = report.parsed(answer.report);
  const isSame = JSON.stringify(request) === JSON.stringify(shown?.request);
  if (source.live) unread.mark(next, source, answer, request, isSame && answer.revision !== shown.revision);
  if (shown && subjectOf(shown.request) === subjectOf(request)) report.update(next);
  else report.replace(next);
  if (top !== undefined) scrollTo(0, top);
  page.shown = { state: address.current(), request, revision: answer.revision };
  if (!arrived || byId("view").matches(".stale")) complain("");
  report.setStale(false);
  byId("downloads").hidden = false;
  showFor(request.view, byId("downloads"));
  showBar(page.shown.state);
  const news = byId("news").textContent;
  unread.showCount();
  if (arrived && news !== byId("news").textContent) say(byId("news").textContent);
  if (!arrived && byId("note").hidden) say([report.headline(), byId("picked")?.textContent].filter(Boolean).join(". "));
}

/** A report on another subject starts at its top. */
const subjectOf = ({ view, settings: { query, place, theme } }) => JSON.stringify([view, query, place, theme]);

function refused(refusal, state) {
  // What stays on the page no longer answers the settings beside it.
  report.setStale(true);
  page.isCancelled = refusal === CANCELLED;
  if (refusal.status === GONE) {
    const lost = `The server no longer has ${state.name ?? "those posts"}. Your settings, pins and drops are kept.`;
    byId("welcome").hidden = Boolean(page.source);
    complain(lost, { "Choose the file again": chooseAgain });
    return;
  }
  const earlier = page.shown?.state;
  const canUndo = earlier && JSON.stringify(earlier) !== JSON.stringify(state);
  complain(refusal.message, {
    "Try again": ![400, 422].includes(refusal.status) && draw,
    "Undo the change": canUndo && (() => go(earlier)),
  });
}

function showBar(state) {
  const { view, settings: asked } = settings.request(state);
  for (const tab of all("#bar nav button")) tab.ariaCurrent = tab.dataset.value === view ? "page" : null;
  const theme = asked.theme && ((page.shown?.state.theme === state.theme && page.answer.theme) || "…");
  const narrowed = Object.entries({ theme, place: asked.place }).filter(([, value]) => value);
  const wanted = narrowed.map(([name, value]) => {
    const chip = make("button", { title: "Show all posts again" }, `Only the ${name} `, make("bdi", {}, value), " ✕");
    Object.assign(chip.dataset, { do: "widen", value: name });
    return chip;
  });
  const hadFocus = byId("chips").contains(document.activeElement);
  patch(byId("chips"), make("p", {}, ...wanted));
  if (hadFocus && !wanted.length) byId("main").focus({ preventScroll: true });
}
