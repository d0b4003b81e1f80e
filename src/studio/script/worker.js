// Runs in a worker. It is sent the compiled engine once, and then each request as text. `wasm.rs` is the other side.

/** @type {{ memory: WebAssembly.Memory, reserve(length: number): number, ask(start: number, length: number): void }} */
let engine;

// Chromium lets a busy worker run on for two seconds after it is ended. But at once the worker can load nothing, by which it can tell.
const sign = URL.createObjectURL(new Blob(["alive"], { type: "text/plain" }));
const canTell = isAlive();
let lastTold = 0;

function isAlive() {
  try {
    const asking = new XMLHttpRequest();
    asking.open("GET", sign, false);
    asking.send();
    return asking.responseText === "alive";
  } catch {
    return false;
  }
}

function stopIfEnded() {
  if (!canTell || performance.now() - lastTold < 50) return;
  if (!isAlive()) throw new Error("ended");
  lastTold = performance.now();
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
  imports.studio.tell = (/** @type {number} */ start, /** @type {number} */ length) => {
    const line = new TextDecoder().decode(bytesAt(start, length));
    if (line.startsWith('{"progress"')) stopIfEnded();
    postMessage(line);
  };
  engine = /** @type {typeof engine} */ (new WebAssembly.Instance(module, imports).exports);
}

onmessage = ({ data }) => {
  if (typeof data !== "string") return instantiate(data);
  const request = new TextEncoder().encode(data);
  const start = engine.reserve(request.length);
  bytesAt(start, request.length).set(request);
  lastTold = performance.now();
  engine.ask(start, request.length);
};
