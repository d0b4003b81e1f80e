// The report, the studies and the gallery, as a reviewer meets them.
import assert from "node:assert/strict";
import { copyFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { extractText } from "unpdf";
import { DESK, barriers, inEachBrowser, isInView, overflow, root, scratch, sizeup, texts } from "./support.js";

const shipped = (name) => join(root, "scenarios", `${name}.toml`);
const awkward = join(root, "tests/games/awkward-names.toml");

function gameOf(name, rows) {
  const roster = rows.map((row, at) => `"${row}" = { size = ${at + 1} }`).join("\n");
  const rules = `[fighter]\nhp = 12\n[duel]\nout = "me.hp <= 0"\n[[rule]]\nname = "Hit"\ndo = "foe.hp -= d6 + me.size / 3"`;
  writeFileSync(join(scratch, `${name}.toml`), `[sizes]\n${roster}\n${rules}`);
  return `${name}.toml`;
}
const numbered = (count, name) => Array.from({ length: count }, (_, at) => name(at + 1));
const own = [
  gameOf("twenty", numbered(20, (at) => `Ancient armoured dragon number ${at} of the northern wastes`)),
  gameOf("letters", numbered(26, (at) => `Row${String.fromCharCode(64 + at)}`)),
  gameOf("forty", numbered(40, (at) => `Kind${at}x`)),
];
const games = ["the-fade", "secret-wars", "three-weapons", "party-of-four"].map(shipped);
sizeup("run", ...games, awkward, ...own, "--duels", "2k");
sizeup("run", shipped("the-fade-maneuvers"), "--play", "habit", "--duels", "200");
sizeup("run", shipped("the-fade-swarm"), "--duels", "100", "--scrutiny", "none");
sizeup("explain", shipped("the-fade"));
sizeup("sweep", shipped("the-fade"), "--vary", "health=10..14");
sizeup("sweep", awkward, "--vary", "health=5..9");
sizeup("compare", shipped("the-fade"), shipped("the-fade-mended"));
sizeup("tune", shipped("the-fade"), "--vary", "base_defense");
sizeup("worth", shipped("party-of-four"), "--duels", "500");

const address = (file) => pathToFileURL(join(scratch, "reports", file)).href;
const shown = (page) => texts(page, ".pairing h3").then((all) => all.map((name) => name.toLowerCase()));
const cell = (row, column) => `.matrix tbody tr:nth-child(${row}) td:nth-child(${column + 1}) a`;
const printed = async (page) => (await extractText(new Uint8Array(await page.pdf({ format: "A4" })), { mergePages: true })).text;

inEachBrowser((open, browser) => {
  for (const file of readdirSync(join(scratch, "reports"), { recursive: true }).filter((name) => name.endsWith(".html"))) {
    test(`${file} is quiet, fits a phone and has no barrier`, async () => {
      const page = await open(address(file));
      assert.equal(await overflow(page), 0);
      const lost = await page.$$eval('a[href^="#"]:not(.matrix a)', (links) => links.filter((link) => !document.getElementById(link.hash.slice(1))).length);
      assert.equal(lost, 0);
      const sizes = await page.$$eval("svg text", (all) => all.map((text) => parseFloat(getComputedStyle(text).fontSize) * Math.hypot(text.getScreenCTM().a, text.getScreenCTM().b)));
      assert.ok(Math.min(...sizes) >= 11.99, `chart text of ${Math.min(...sizes)} px`);
      // The check takes long over a large matrix, and finds nothing there that it would not in a small one.
      if (!/forty|letters/.test(file)) assert.deepEqual(await barriers(page), []);
      assert.deepEqual(page.complaints, []);
      await page.close();
    });
  }

  test("a chosen pairing has an address of names, and Back returns", async () => {
    const page = await open(address("the-fade/index.html"), { viewport: DESK });
    await page.click(cell(3, 7));
    await page.click(cell(8, 7));
    const copied = await page.evaluate(() => location.href);
    assert.match(copied, /#8-vs-7$/);
    await page.evaluate(() => history.back());
    await page.waitForSelector('[id="3-vs-7"].shown');
    const other = await open(copied);
    assert.deepEqual(await shown(other), ["size 8 against size 7"]);
    assert.ok(await isInView(other, ".shown h3"));
  });

  test("so has a cell with no panel, in a setting, or with awkward names", async () => {
    for (const [file, row, column] of [["forty", 39, 2], ["three-weapons", 20, 3], ["awkward-names", 8, 6]]) {
      const page = await open(address(`${file}/index.html`), { viewport: DESK });
      const before = await shown(page);
      await page.click(cell(row, column));
      const chosen = await shown(page);
      assert.notDeepEqual(chosen, before);
      assert.deepEqual(await shown(await open(await page.evaluate(() => location.href))), chosen);
      assert.equal((await page.$$("img[src=x], h1 b, h3 b, svg b")).length, 0);
    }
  });

  test("the keyboard chooses a cell and opens its whole, typical fight", async () => {
    const page = await open(address("the-fade/index.html"));
    await page.click(cell(6, 9));
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("ArrowLeft");
    assert.deepEqual(await shown(page), ["size 7 against size 8"]);
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    const [story] = await texts(page, ".shown .story");
    const rounds = Number(story.match(/Size 8 wins in round (\d+)\.$/)[1]);
    assert.deepEqual(story.match(/^Round \d+$/gm), numbered(rounds, (round) => `Round ${round}`));
    assert.match((await texts(page, ".shown code"))[0], /^sizeup replay .* 7 8 --verbose$/);
  });

  test("a phone's first screen says who is strongest, and the matrix comes before the findings", async () => {
    const page = await open(address("the-fade/index.html"));
    assert.match((await texts(page, ".ranking"))[0], /^Strongest: size 10, .* Weakest: size 1,/);
    assert.ok(await isInView(page, ".ranking"));
    assert.deepEqual((await texts(page, "main h2")).slice(0, 2), ["Who beats whom", "Findings"]);
    assert.equal(await page.$("#assumptions[open]"), null);
    await page.click('a[href="#assumptions"]');
    await page.waitForSelector("#assumptions[open]");
  });

  test("a side is named with its number, and its panel says what it does in a fight", async () => {
    const page = await open(address("the-fade-swarm/index.html"), { viewport: DESK });
    assert.match((await texts(page, ".shown h3"))[0], /\d+ × |\d+ of /);
    assert.ok((await texts(page, ".shown .breakdown td")).includes("Turns that hit"));
  });

  test("the board plays a turn at a time, with the story's line", async () => {
    const page = await open(address("the-fade-swarm/index.html"), { viewport: DESK });
    const [before] = await texts(page, ".shown .player p");
    await page.click('.shown .player [aria-label="The next turn"]');
    const [after] = await texts(page, ".shown .player p");
    assert.notEqual(after, before);
    assert.ok((await page.$eval(".shown .story", (story) => story.textContent)).includes(after.split(". ").slice(1).join(". ")));
  });

  test("every cell of a game with long fights has its own panel", async () => {
    const page = await open(address("the-fade-maneuvers/index.html"), { viewport: DESK });
    await page.waitForSelector(".panels:not([data-packed])");
    assert.equal((await page.$$(".pairing .spreads")).length, 100);
    await page.click(cell(1, 10));
    assert.match(await page.$eval(".shown .story", (story) => story.textContent), /wins in round/);
  });

  test("an encoded link opens its pairing, and a mistyped one gets a notice", async () => {
    const encoded = await open(`${address("the-fade/index.html")}#%33-vs-%37`);
    assert.deepEqual(await shown(encoded), ["size 3 against size 7"]);
    assert.deepEqual(await texts(encoded, "#no-pairing"), []);
    assert.equal((await texts(await open(`${address("the-fade/index.html")}#3-vs-77`), "#no-pairing")).length, 1);
  });

  test("a finding's link chooses its pairing", async () => {
    const page = await open(address("the-fade/index.html"));
    await page.click('.findings a[href="#10-vs-9"]');
    assert.deepEqual(await shown(page), ["size 10 against size 9"]);
  });

  test("on a phone the headings stay, the names differ and the panel comes into view", async () => {
    const page = await open(address("twenty/index.html"));
    for (const side of ["thead", "tbody"]) assert.equal(new Set(await texts(page, `.matrix ${side} th`)).size, 20);
    assert.match((await texts(page, ".frame .more"))[0], /sideways/);
    await page.$eval(".frame .scroll", (box) => (box.scrollIntoView(), box.scrollTo(9999, 9999)));
    assert.ok(await isInView(page, ".matrix thead th:last-child"));
    assert.ok(await isInView(page, ".matrix tbody tr:last-child th"));
    await page.click(cell(20, 19));
    assert.ok(await isInView(page, ".shown h3"));
  });

  test("A4 has every column, and the replay", async () => {
    for (const [file, last] of [["letters", "RowZ"], ["forty", "Kind40x"]]) {
      const page = await open(address(`${file}/index.html`));
      await page.$$eval("section:not(#matrix), .section, .charts", (others) => others.forEach((other) => other.remove()));
      const text = await printed(page);
      assert.ok(text.split(last).length > 2, "as a row and as a column");
      assert.match(text, /Round 1.*wins in round/s);
    }
  });

  test("a sweep shows its results first, with the present value", async () => {
    const page = await open(address("the-fade/sweep.html"));
    assert.ok(await isInView(page, ".facts tr:nth-child(2) td:nth-child(2)"));
    assert.ok((await texts(page, ".facts td")).includes("12 (now)"));
  });

  test("the pages link to each other, and a report that is passed on stands alone", async () => {
    const page = await open(address("index.html"));
    for (const link of ['a[href="the-fade/explain.html"]', 'nav a[href="index.html"]', 'nav a[href="tune.html"]', 'nav a[href="../index.html"]']) {
      await Promise.all([page.waitForNavigation(), page.click(link)]);
    }
    assert.equal(await page.title(), "Balance reports");
    copyFileSync(join(scratch, "reports/the-fade/index.html"), join(scratch, "passed on.html"));
    assert.deepEqual(await texts(await open(address("../passed on.html")), "nav.site"), []);
  });

  if (browser === "Chromium") {
    test("with scripts off a cell is still a link to its pairing", async () => {
      const page = await open(`${address("the-fade/index.html")}#1-vs-2`, { prepare: (page) => page.setJavaScriptEnabled(false) });
      assert.deepEqual(await shown(page), ["size 1 against size 2"]);
    });

    test("dark mode has no barrier", async () => {
      const prepare = (page) => page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: "dark" }]);
      assert.deepEqual(await barriers(await open(address("the-fade/index.html"), { prepare })), []);
    });
  }
});
