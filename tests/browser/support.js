// The program, and the browsers. SIZEUP names the first, and CHROMIUM and FIREFOX any browser that is not on PATH.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after, before, describe } from "node:test";
import { fileURLToPath } from "node:url";
import axe from "axe-core";
import puppeteer from "puppeteer-core";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const program = resolve(root, process.env.SIZEUP ?? "target/debug/sizeup");
export const scratch = mkdtempSync(join(tmpdir(), "sizeup-browser-"));
after(() => rmSync(scratch, { recursive: true }));

export const PHONE = { width: 390, height: 800 };
export const DESK = { width: 1280, height: 900 };

/** Runs in the scratch folder. A status of 1 is an answer, and no failure. */
export function sizeup(...words) {
  const { status, stdout, stderr } = spawnSync(program, words, { cwd: scratch, encoding: "utf8" });
  assert.ok(status === 0 || status === 1, stderr);
  return stdout;
}

function onPath(...names) {
  const paths = names.flatMap((name) => process.env.PATH.split(delimiter).map((folder) => join(folder, name)));
  return paths.find(existsSync);
}

const LAUNCHES = {
  Chromium: {
    executablePath: process.env.CHROMIUM ?? onPath("chromium"),
    args: ["--disable-component-update", ...(process.getuid?.() === 0 ? ["--no-sandbox"] : [])],
  },
  Firefox: { browser: "firefox", executablePath: process.env.FIREFOX ?? onPath("firefox", "firefox-esr") },
};

/** Declares the tests once for each browser. They get a way to open a page, which gathers its `complaints`. */
export function inEachBrowser(declare) {
  for (const [name, launch] of Object.entries(LAUNCHES)) {
    describe(name, () => {
      let browser;
      before(async () => (browser = await puppeteer.launch(launch)));
      after(() => browser.close());
      const open = async (address, { viewport = PHONE, prepare } = {}) => {
        const page = await browser.newPage();
        const complaints = [];
        page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
        page.on("pageerror", (error) => complaints.push(error.message));
        page.on("dialog", (dialog) => complaints.push(dialog.message()) && dialog.dismiss());
        page.on("request", (request) => {
          const [url, own] = [request.url(), new URL(address)];
          const isOwn = own.protocol === "file:" ? url.startsWith("file:") : url.startsWith(own.origin);
          if (!isOwn && !/^(data|blob):/.test(url)) complaints.push(url);
        });
        await page.setViewport(viewport);
        await prepare?.(page);
        await page.goto(address);
        return Object.assign(page, { complaints });
      };
      declare(open, name);
    });
  }
}

export const overflow = (page) => page.evaluate(() => document.documentElement.scrollWidth - document.documentElement.clientWidth);

/** The text of each match that can be seen. */
export const texts = (page, selector) =>
  page.evaluate((selector) => [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility()).map((each) => each.innerText.trim()), selector);

export const isInView = (page, selector) =>
  page.$eval(selector, (element) => {
    const { left, top, right, bottom } = element.getBoundingClientRect();
    return element.contains(document.elementFromPoint((left + right) / 2, (top + bottom) / 2));
  });

export async function barriers(page) {
  await page.evaluate(axe.source);
  return page.evaluate("axe.run().then(({ violations }) => violations.map((found) => `${found.id}: ${found.nodes[0].html}`))");
}
