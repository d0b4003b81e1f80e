// Asking the engine that the page carries. A worker does one request at a time, and keeps its cache between them.
import { unpacked } from "studio/engine/packing.js";
import { problem } from "studio/notices.js";

/** A worker that has not stopped this many milliseconds after it was cancelled is replaced, and loses its cache. */
const PATIENCE = 1000;

const CANNOT_START = { error: problem("This browser cannot run the engine, which needs WebAssembly with SIMD. Use Safari 16.4, Firefox 115, Chrome 110 or later.") };

/** A busy worker reads no messages, but it can try to load an address. Revoking the address tells it to stop. */
const newSignal = () => URL.createObjectURL(new Blob(["go on"], { type: "text/plain" }));

/** @param {Standalone} assets @returns {Ask} */
export function inWorkers(assets) {
  const engine = unpacked(assets.engine).then((bytes) => WebAssembly.compile(bytes));
  const script = URL.createObjectURL(new Blob([assets.worker], { type: "text/javascript" }));
  const neverRevoked = newSignal();

  /** One worker, with a queue of requests. */
  function newQueue() {
    const start = () => {
      const worker = engine.then((module) => {
        const worker = new Worker(script);
        worker.postMessage({ module, neverRevoked });
        return worker;
      });
      // The first request reports a failure.
      worker.catch(() => {});
      return worker;
    };
    let [worker, last, length] = [start(), Promise.resolve({}), 0];

    /** @param {Worker} busy @param {Question} request @param {Asking} asking @returns {Promise<Reply<never>>} */
    const run = (busy, request, { signal, onProgress }) =>
      new Promise((resolve) => {
        const goOn = newSignal();
        let timer = 0;
        /** @param {Reply<never>} reply @param {boolean} isUsable */
        const finish = (reply, isUsable) => {
          clearTimeout(timer);
          URL.revokeObjectURL(goOn);
          signal?.removeEventListener("abort", cancel);
          if (!isUsable) {
            Object.assign(busy, { onmessage: null, onerror: (/** @type {Event} */ event) => event.preventDefault() }).terminate();
            worker = start();
          }
          resolve(signal?.aborted ? {} : reply);
        };
        const cancel = () => {
          URL.revokeObjectURL(goOn);
          timer = setTimeout(() => finish({}, false), PATIENCE);
        };
        signal?.addEventListener("abort", cancel);
        busy.onerror = (event) => finish({ error: problem(`The engine stopped: ${event.message}`) }, false);
        busy.onmessage = ({ data }) => {
          const line = JSON.parse(data);
          if (line.crash) finish({ error: problem(line.crash) }, false);
          else if (!("progress" in line)) finish(line, true);
          else if (!signal?.aborted) onProgress?.(line.progress);
        };
        busy.postMessage({ request: JSON.stringify(request), goOn });
      });

    return {
      isIdle: () => length === 0,
      /** @param {Question} request @param {Asking} asking */
      ask(request, asking) {
        length++;
        last = last.then(() => worker).then((ready) => (asking.signal?.aborted ? {} : run(ready, request, asking)), () => CANNOT_START);
        return last.finally(() => length--);
      },
    };
  }

  // Each stage of the picture always comes from one worker, so that its cache serves every edit.
  // Previews have their own, so that a slider never waits for longer work to stop.
  const [forPreviews, forPicture, others] = [newQueue(), newQueue(), [newQueue()]];
  return (request, asking = {}) => {
    if (request.ask === "preview") return forPreviews.ask(request, asking);
    const isOfPicture = request.ask === "look" || (request.ask === "pairing" && forPicture.isIdle());
    const queue = isOfPicture ? forPicture : (others.find((other) => other.isIdle()) ?? others[others.push(newQueue()) - 1]);
    return queue.ask(request, asking);
  };
}
