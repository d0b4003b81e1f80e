// The pages in a real Chromium. SIZEUP names the program, and CHROMIUM the browser if it is not on PATH.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const root = fileURLToPath(new URL("../..", import.meta.url));
const scratch = mkdtempSync(join(tmpdir(), "sizeup-pages-"));
const out = join(scratch, "reports");
const program = resolve(root, process.env.SIZEUP ?? "target/debug/sizeup");
const sizeup = (...words) => execFileSync(program, [...words, "--out", out], { cwd: root, stdio: "pipe" });

const hundred = join(scratch, "hundred.toml");
writeFileSync(hundred, `extends = '${join(root, "tests/games/awkward-names.toml")}'\nsizes = '1..100'\n`);
sizeup("run", "scenarios", "tests/games/awkward-names.toml", hundred, "--duels", "2k");
sizeup("explain", "tests/games/awkward-names.toml");
sizeup("sweep", "tests/games/awkward-names.toml", "--vary", "health=5..9");
sizeup("compare", "scenarios/the-fade.toml", "scenarios/the-fade-mended.toml");
sizeup("tune", "scenarios/yin-yang.toml");

const onPath = process.env.PATH.split(delimiter).map((folder) => join(folder, "chromium"));
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? onPath.find(existsSync),
  args: ["--disable-background-networking", "--disable-component-update", "--disable-sync"],
});
after(async () => {
  await browser.close();
  rmSync(scratch, { recursive: true });
});

async function open(file, options = {}) {
  const page = await browser.newPage({ viewport: { width: 380, height: 800 }, ...options });
  const address = pathToFileURL(join(out, file)).href;
  const complaints = [];
  page.on("console", (message) => complaints.push(message.text()));
  page.on("pageerror", (error) => complaints.push(error.message));
  page.on("dialog", (dialog) => complaints.push(dialog.message()));
  page.on("request", (request) => {
    if (request.url() !== address && !request.url().startsWith("data:")) complaints.push(request.url());
  });
  await page.goto(address);
  return { page, complaints };
}

const overflow = (page) => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
const shown = (page) => page.locator(".pairing:visible h3").allTextContents();
const cell = (page, row, column) => page.locator(".matrix tbody tr").nth(row).locator("td").nth(column);

for (const file of readdirSync(out, { recursive: true }).filter((name) => name.endsWith(".html"))) {
  test(`${file} is quiet, asks for nothing and fits a phone`, async () => {
    const { page, complaints } = await open(file);
    assert.equal(await overflow(page), 0);
    const isLost = (link) => !document.getElementById(link.hash.slice(1));
    const lost = await page.evaluate(`[...document.querySelectorAll('a[href^="#"]')].filter(${isLost}).length`);
    assert.equal(lost, 0);
    assert.deepEqual(complaints, []);
    await page.close();
  });
}

test("a cell is chosen by mouse and by keyboard", async () => {
  const { page, complaints } = await open("the-fade/index.html");
  await cell(page, 2, 6).click();
  assert.deepEqual(await shown(page), ["size 3 against size 7"]);
  assert.match(await cell(page, 2, 6).getAttribute("title"), /95% interval.*won.*lost/);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("ArrowLeft");
  assert.deepEqual(await shown(page), ["size 4 against size 6"]);
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  assert.match(await page.locator(".pairing:visible pre").innerText(), /wins in round/);
  await page.keyboard.press("Shift+Tab");
  await page.keyboard.press("ArrowUp");
  assert.deepEqual(await shown(page), ["size 3 against size 6"]);
  assert.equal(await overflow(page), 0);
  assert.deepEqual(complaints, []);
});

test("a finding's link chooses its pairing", async () => {
  const { page } = await open("the-fade/index.html");
  await page.locator(".findings li", { hasText: "beats every other" }).getByText("See the pairing").click();
  await page.locator(".pairing:visible", { hasText: "size 10 against size 9" }).waitFor();
});

test("with scripts off a cell is still a link to its pairing", async () => {
  const { page } = await open("the-fade/index.html", { javaScriptEnabled: false });
  await cell(page, 0, 1).locator("a").click();
  assert.deepEqual(await shown(page), ["size 1 against size 2"]);
});

test("a cell with no panel still gives its counts", async () => {
  const { page } = await open("hundred/index.html");
  await cell(page, 60, 3).click();
  assert.match(await page.locator(".pairing:visible").innerText(), /61 against 4[^]*won/);
});

test("awkward names stay text", async () => {
  const { page } = await open("awkward-names/index.html");
  assert.match(await page.locator("h1").innerText(), /^<\/script><b>bold & "quoted"/);
  await cell(page, 7, 5).click();
  assert.equal(await page.locator("img[src=x], h1 b, h3 b, svg b").count(), 0);
  assert.equal(await overflow(page), 0);
});
