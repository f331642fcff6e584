// Save the report that is on the page.

import { make } from "./dom.js";
import { complain } from "./messages.js";
import { idle, job } from "./server.js";
import { page, withPosts } from "./show.js";

const SAVING_MS = 60_000;

export async function download({ value: format, ending }) {
  // Leaving a field for this button has just asked for another report.
  await idle("view");
  if (!page.shown) return;
  const { request, revision } = page.shown;
  const name = `${page.source.name.replace(/\.\w+$/, "")} ${request.view}.${ending}`;
  const body = { ...request, revision, format, decimal_comma: (1.5).toLocaleString().includes(",") };
  const { value, refusal } = await job(`download ${format}`, (ask) =>
    withPosts(ask, (id) => ask(`/page/${id}/download`, body, "blob")),
  );
  if (refusal) complain(refusal.message, { "Try again": () => download({ value: format, ending }) });
  if (!value) return;
  const link = make("a", { href: URL.createObjectURL(value), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), SAVING_MS);
}
