// Runs in a worker. It is sent the compiled engine once, and then each request as text. `wasm.rs` is the other side.

/** @type {{ memory: WebAssembly.Memory, reserve(length: number): number, ask(start: number, length: number): void }} */
let engine;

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
  imports.studio.tell = (/** @type {number} */ start, /** @type {number} */ length) =>
    postMessage(new TextDecoder().decode(bytesAt(start, length)));
  engine = /** @type {typeof engine} */ (new WebAssembly.Instance(module, imports).exports);
}

onmessage = ({ data }) => {
  if (typeof data !== "string") return instantiate(data);
  const request = new TextEncoder().encode(data);
  const start = engine.reserve(request.length);
  bytesAt(start, request.length).set(request);
  engine.ask(start, request.length);
};
