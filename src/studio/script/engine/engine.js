// Whoever answers: the server that the page came from, or workers of its own.
import { standalone } from "studio/assets.js";
import { post } from "studio/engine/served.js";
import { inWorkers } from "studio/engine/workers.js";

/** @type {Ask} */
export const ask = standalone ? inWorkers(standalone) : (request, asking) => post("ask", request, asking);

/** Each call cancels the work that was begun with the last. */
export function newestOnly() {
  let work = new AbortController();
  return () => {
    work.abort();
    work = new AbortController();
    return work.signal;
  };
}
