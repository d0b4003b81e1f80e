// Runs in a worker. It is sent the compiled engine once, and then each request. `wasm.rs` is the other side.

/** @type {{ memory: WebAssembly.Memory, reserve(length: number): number, ask(start: number, length: number): void }} */
let engine;

/** In milliseconds. */
const POLL = 10;

/** Whether this browser lets a worker load the page's addresses at all. Chromium does not, for a page on the disk. */
let canBeCancelled = false;
let current = { goOn: "", polled: 0, isCancelled: false };

/** @param {string} address */
function loads(address) {
  try {
    const asking = new XMLHttpRequest();
    asking.open("GET", address, false);
    asking.send();
    return asking.responseText !== "";
  } catch {
    return false;
  }
}

function isCancelled() {
  if (canBeCancelled && !current.isCancelled && performance.now() - current.polled > POLL) {
    current.isCancelled = !loads(current.goOn);
    current.polled = performance.now();
  }
  return current.isCancelled;
}

/** An address past 2 GB comes as a negative number. @param {number} start @param {number} length */
const bytesAt = (start, length) => new Uint8Array(engine.memory.buffer, start >>> 0, length);

/**
 * Libraries link to the browser through wasm-bindgen, but all that they ever call for is a clock, to time the linear solver.
 * Nothing reads that time, so every object is given as one made-up handle, and the clock stands still.
 * @param {string} name
 */
function standIn(name) {
  if (name.includes("throw")) throw new Error("a library asked for something that a worker does not have");
  return name.includes("is_undefined") ? 0 : 4096;
}

/** @param {WebAssembly.Module} module */
function instantiate(module) {
  /** @type {Record<string, WebAssembly.ModuleImports>} */
  const imports = {};
  for (const { module: from, name } of WebAssembly.Module.imports(module)) (imports[from] ??= {})[name] = () => standIn(name);
  imports.studio.tell = (/** @type {number} */ start, /** @type {number} */ length) => postMessage(new TextDecoder().decode(bytesAt(start, length)));
  imports.studio.is_cancelled = isCancelled;
  engine = /** @type {typeof engine} */ (new WebAssembly.Instance(module, imports).exports);
}

onmessage = ({ data }) => {
  if (data.module) {
    canBeCancelled = loads(data.neverRevoked);
    return instantiate(data.module);
  }
  const request = new TextEncoder().encode(data.request);
  const start = engine.reserve(request.length);
  bytesAt(start, request.length).set(request);
  current = { goOn: data.goOn, polled: performance.now(), isCancelled: false };
  engine.ask(start, request.length);
};
