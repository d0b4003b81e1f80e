// Starting the studio in each of its two ways, and working its controls. STUDIO_PAGE names the file that needs no server.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, writeFileSync, mkdirSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath, pathToFileURL } from "node:url";
import { DESK, program, root, scratch, texts } from "./support.js";

export const standalone = pathToFileURL(resolve(root, process.env.STUDIO_PAGE ?? "target/studio.html")).href;

export async function serve(scenario, port = 0) {
  const server = spawn(program, ["studio", scenario, "--port", String(port)], { cwd: scratch, stdio: ["ignore", "pipe", "ignore"] });
  const [address] = await once(createInterface({ input: server.stdout }), "line");
  const stopped = once(server, "exit");
  return { address, port: new URL(address).port, stop: () => (server.kill(), stopped) };
}

/** The one file on a static host. Each call has an origin, and so a storage, of its own. */
export async function host(context) {
  const html = readFileSync(fileURLToPath(standalone));
  const server = createServer((_, response) => response.setHeader("Content-Type", "text/html").end(html)).listen(0, "127.0.0.1");
  await once(server, "listening");
  context.after(() => (server.close(), server.closeAllConnections()));
  return `http://127.0.0.1:${server.address().port}/`;
}

export const starter = readFileSync(join(root, "src/scenario/starter.toml"), "utf8");
let folders = 0;

/** Writes these files into a new folder, and gives their paths. */
export function filesOf(texts) {
  const folder = join(scratch, `folder-${++folders}`);
  return Object.entries(texts).map(([name, text]) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
    return join(folder, name);
  });
}

export const fileOf = (text, name = "game.toml") => filesOf({ [name]: text })[0];

/** Until it has made a game of them. */
export async function pick(page, paths, input = "#files") {
  await (await page.$(input)).uploadFile(...paths);
  await page.waitForFunction((input) => document.querySelector(input).value === "", { polling: 20 }, input);
}

/** The two ways to start the studio on a scenario, and a way to open one more tab. `others` are the scenario's other files. */
export function starters(open) {
  async function tab(context, address, options = {}) {
    const page = await open(address, { viewport: DESK, ...options });
    context.after(() => page.isClosed() || page.close());
    await page.waitForSelector("body[data-screen]");
    return page;
  }

  async function served(context, text = starter, { others, ...options } = {}) {
    const [path] = filesOf({ "game.toml": text, ...others });
    const server = await serve(path);
    context.after(server.stop);
    const page = await tab(context, server.address, options);
    await settled(page);
    const save = async () => (await page.click("#save"), await says(page, "#state", "Saved"), readFileSync(path, "utf8"));
    return Object.assign(page, { path, server, save });
  }

  async function alone(context, text = starter, { others, ...options } = {}) {
    const page = await tab(context, await host(context), options);
    await pick(page, filesOf({ "game.toml": text, ...others }));
    await settled(page);
    return Object.assign(page, { save: async () => (await downloaded(page, "#save")).bytes.toString() });
  }

  return { tab, served, alone, ways: Object.entries({ "with a server": served, "with no server": alone }) };
}

/** Until every edit has been answered in full. */
export const settled = (page) => page.waitForSelector('#results[aria-busy="false"]', { timeout: 90_000 });

export async function says(page, selector, text) {
  const isSaid = (selector, text) => document.querySelector(selector)?.textContent.includes(text);
  await page.waitForFunction(isSaid, { polling: 20, timeout: 30_000 }, selector, text).catch(async () => {
    assert.fail(`${selector} never said “${text}”. ${await texts(page, `${selector}, #error, #notice`)}`);
  });
}

export async function source(page) {
  await page.bringToFront();
  await page.click("#text-tab");
  return page.$eval("#source", (area) => area.value);
}

export const slide = (page, param, ...values) =>
  page.$eval(
    `input[type=range][aria-label="${param}"]`,
    async (slider, values) => {
      for (const value of values) {
        slider.value = value;
        slider.dispatchEvent(new Event("input", { bubbles: true }));
        await new Promise((resolve) => setTimeout(resolve, 5));
      }
    },
    values,
  );

export const paste = (page, selector, text) =>
  page.$eval(selector, (box, text) => box.dispatchEvent(Object.assign(new Event("paste", { cancelable: true }), { clipboardData: { getData: () => text } })), text);

export async function retype(page, from, to) {
  await page.click("#text-tab");
  await page.$eval("#source", (area, from) => (area.focus(), area.setSelectionRange(area.value.indexOf(from), area.value.indexOf(from) + from.length)), from);
  await page.keyboard.type(to);
}

/** Replaces what a box holds, and leaves it. */
export async function enter(page, selector, text) {
  await (await page.waitForSelector(selector, { visible: true })).evaluate((box) => (box.focus(), box.select()));
  await page.keyboard.type(text);
  await page.evaluate(() => document.activeElement.blur());
}

export const press = (page, label, within = "") => page.locator(`${within} button::-p-text(${JSON.stringify(label)})`).click();

/** Until the scenario's text has this in it. */
export async function holds(page, text) {
  await source(page);
  await page.waitForFunction((text) => document.getElementById("source").value.includes(text), { polling: 20 }, text).catch(async () => {
    assert.fail(`The text never had “${text}”: ${await source(page)} ${await texts(page, "#error, #notice")}`);
  });
}

/** The name and the bytes of the file that a click hands to the browser. */
export async function downloaded(page, selector) {
  await page.evaluate(() => {
    const [blobs, create] = [new Map(), URL.createObjectURL];
    URL.createObjectURL = (blob) => [...blobs.set(create(blob), blob).keys()].at(-1);
    globalThis.handed = new Promise((resolve) => {
      HTMLAnchorElement.prototype.click = async function () {
        resolve({ name: this.download, base64: btoa(Array.from(new Uint8Array(await blobs.get(this.href).arrayBuffer()), (byte) => String.fromCharCode(byte)).join("")) });
      };
    });
  });
  await page.click(selector);
  const { name, base64 } = await page.evaluate(() => globalThis.handed);
  return { name, bytes: Buffer.from(base64, "base64") };
}
