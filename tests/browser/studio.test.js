// The studio, from an edit to a saved file, with a server and without.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { downloaded, enter, fileOf, holds, host, paste, pick, press, retype, says, settled, slide, source, starter, starters } from "./studio-support.js";
import { PHONE, barriers, inEachBrowser, isInView, overflow, root, sizeup, texts } from "./support.js";

const CORNER = '.matrix a[href="#Large-vs-Small"]';

/** Large's score against Small, as the program solves it. */
function solved(...flags) {
  const rows = JSON.parse(sizeup("run", fileOf(starter), "--engine", "exact", "--scrutiny", "none", "--format", "json", ...flags));
  return (100 * rows.find(({ a, b }) => a === "Large" && b === "Small").score).toFixed(0);
}

inEachBrowser((open, browser) => {
  const { tab, served, alone, ways } = starters(open);

  for (const [way, start] of ways) {
    describe(way, () => {
      test("a slider moves the matrix to its last value, and Save changes that number alone", async (context) => {
        const page = await start(context);
        assert.deepEqual(await texts(page, CORNER), [solved()]);
        await slide(page, "crush", 6, 5, 3, 2, 0, 1);
        await says(page, "#moved", "crush went from 4 to 1");
        await settled(page);
        assert.deepEqual(await texts(page, CORNER), [solved("--set", "crush=1")]);
        await page.reload();
        await says(page, "#moved", "Better");
        assert.equal(await page.save(), starter.replace("value = 4,", "value = 1,"));
        await says(page, "#moved", "Nothing has been edited");
        assert.deepEqual(page.complaints, []);
      });

      test("a switch, a cell and a paste edit the text, and each is undone", async (context) => {
        const page = await start(context);
        await page.click("#rules-tab");
        await page.click('[aria-label="Crushing blow is on"]');
        await says(page, "#moved", "“Crushing blow” was removed");
        await settled(page);
        assert.deepEqual(await texts(page, CORNER), [solved("--off", "Crushing blow")]);
        await page.click("#roster-tab");
        await page.click('[aria-label="dodge of Small"]', { count: 3 });
        await page.keyboard.type("6\n");
        await says(page, "#moved", "Small.dodge went from 4 to 6");
        await paste(page, '[aria-label="name of a new row"]', "Huge\t4\t-6\t2d6\r\nTitan\t5\t-8\t3d6\r\n");
        await says(page, ".matrix", "Titan");
        assert.match(await source(page), /Small {2}= \{ size = 1, dodge = 6, {2}fist[^]*\nTitan = \{ size = 5, dodge = -8, fist = "3d6" \}[^]*off = true/);
        for (let edits = 3; edits > 0; edits--) await page.click("#undo");
        await says(page, "#state", "Saved");
        assert.equal(await source(page), starter);
      });

      test("a broken edit is shown at its line, over the last good picture", async (context) => {
        const page = await start(context);
        const good = await texts(page, ".matrix a");
        await retype(page, "foe.dodge", "foe.dogde");
        await says(page, "#error", "did you mean `dodge`");
        assert.match((await texts(page, "#error"))[0], /picture below is old/);
        assert.match(await page.$eval(".coloured .wrong", (line) => line.textContent), /^let hit/);
        assert.deepEqual(await texts(page, ".matrix a"), good);
        await press(page, "Change it to dodge");
        await page.waitForSelector("#error:empty");
        assert.equal(await source(page), starter);
      });

      test("a cell opens its fight by keyboard, and a roll has its odds", async (context) => {
        const page = await start(context);
        await page.focus(".matrix a");
        await page.keyboard.press("ArrowDown");
        await says(page, "#pairing h3", "Medium against Small");
        await says(page, "#pairing .story", "wins in round");
        await page.type("#roll", "2d6 >= guard");
        await says(page, "#chances", "16.67%");
      });

      test("the studies run, and a tuned answer is applied with one click", async (context) => {
        const page = await start(context);
        await page.click("#explain");
        await says(page, "#study", "helps most: drop the rule “Crushing blow”");
        await page.click("#worth");
        await says(page, "#study", "is worth");
        await page.click("#tune");
        await (await page.waitForSelector(".offers button")).click();
        await says(page, "#verdict", "It meets its target");
      });

      test("long work shows its progress, and stops", async (context) => {
        const page = await start(context, `duels = 1e11\n${starter}`);
        await page.click("#report");
        await page.waitForSelector("#stop", { visible: true });
        await page.click("#stop");
        await page.waitForSelector("#stop", { hidden: true });
        await slide(page, "crush", 1);
        await says(page, "#verdict", "It meets its target");
      });

      test("the report has the program's own figures for the seed", async (context) => {
        const melee = starter.replace('out = "me.hp <= 0"', '$&\nnumber = "me.size"');
        for (const text of [starter, melee].map((text) => `duels = 40_000\n${text}`)) {
          const page = await start(context, text);
          await page.$eval("#seed", (box) => ((box.value = 7), box.dispatchEvent(new Event("change"))));
          const report = await downloaded(page, "#report");
          const table = atob(report.bytes.toString().match(/download="results.csv" href="data:text\/csv;base64,([^"]*)/)[1]);
          assert.equal(table, sizeup("run", fileOf(text), "--seed", "7", "--format", "csv"));
        }
      });

      test("users' text stays text", async (context) => {
        const page = await start(context, readFileSync(join(root, "tests/games/awkward-names.toml"), "utf8"));
        await page.click(".matrix tbody tr:last-child a");
        await page.waitForSelector("#pairing h3");
        await source(page);
        assert.match((await texts(page, "h1"))[0], /^<\/script><b>bold/);
        assert.equal((await page.$$("img[src=x], h1 b, h3 b, svg b, .coloured b, summary b")).length, 0);
        assert.deepEqual(page.complaints, []);
      });

      test("every tab fits a tablet, with whole words, and has no barrier", async (context) => {
        const dark = (page) => page.emulateMediaFeatures([{ name: "prefers-color-scheme", value: "dark" }]);
        const text = starter.replaceAll("guard", "defence_of_the_unarmoured").replace("Medium", "Mediumweight");
        const page = await start(context, text, { viewport: { width: 768, height: 1024 }, prepare: browser === "Chromium" ? dark : undefined });
        const linesOf = (names) => names.map((name) => ((range) => (range.selectNodeContents(name), range.getClientRects().length))(new Range()));
        assert.deepEqual([...new Set(await page.$$eval("#params summary, .matrix th span", linesOf))], [1]);
        for (const tab of await page.$$("[role=tab]")) {
          await tab.click();
          await page.$$eval("[role=tabpanel]:not([hidden]) summary", (all) => all.slice(0, 1).forEach((summary) => summary.click()));
          assert.equal(await overflow(page), 0);
          assert.deepEqual(await barriers(page), []);
        }
      });

      test("a phone shows a slider and the whole matrix together", async (context) => {
        const page = await start(context, starter, { viewport: { ...PHONE, height: 664 } });
        for (const part of ['[type=range][aria-label="health"]', '[type=range][aria-label="guard"]', ".matrix tr:last-child td:last-child a", "#save"]) {
          assert.ok(await isInView(page, part), part);
        }
      });

      test("a pinned version stands beside the present one", async (context) => {
        const page = await start(context);
        await page.click("#history-tab");
        await page.click("#pin");
        await slide(page, "crush", 1);
        await page.save();
        await page.reload();
        await says(page, "#moved", "crush went from 4 to 1");
        await settled(page);
        assert.deepEqual(await texts(page, ".matrix tr:last-child td:nth-child(2)"), [solved(), solved("--set", "crush=1")]);
      });
    });
  }

  test("the first screen starts each example, with its teams, choices and settings", async (context) => {
    const page = await tab(context, await host(context));
    assert.deepEqual(await barriers(page), []);
    const shown = [["party-of-four", ".matrix", "A horde"], ["three-weapons", ".matrix", "weapon=maul"], ["secret-wars", "#matrix", "Can be dragged"]];
    for (const [game, part, text] of shown) {
      await (await page.waitForSelector("#examples", { visible: true })).select(`${game}.toml`);
      await page.click("#try");
      await says(page, part, text);
      await page.click("#games");
    }
    await pick(page, [join(root, "tests/cases/tactics.toml")]);
    await says(page, "#details", "What each option is worth");
  });

  test("a spreadsheet opens as the draft that the program writes", async (context) => {
    const page = await tab(context, await host(context));
    const list = fileOf("Creature;Size;HP;AC\r\nImp;Tiny;5;13\r\nOgre;Large;30;11\r\n", "beasts.csv");
    await (await page.$("#files")).uploadFile(list);
    await says(page, "#draft", "invented: 10 for every row");
    await page.click("#draft-use");
    await says(page, ".matrix", "Ogre");
    sizeup("new", list.replace(".csv", ".toml"), "--roster", list);
    assert.equal(await source(page), readFileSync(list.replace(".csv", ".toml"), "utf8"));
    await page.click("#games");
    await paste(page, "#cells", "Unit\tHull\nScout\t3\nTank\t12\n");
    await says(page, "#draft-problem", "no health and no damage");
    await page.select('#draft [aria-label="Health"]', "hull");
    await says(page, "#draft", "3, 12");
    await page.click("#draft-use");
    await says(page, ".matrix", "Tank");
  });

  test("a game is built from scratch with forms alone", async (context) => {
    const page = await tab(context, await host(context));
    await page.click("#scratch");
    await press(page, "Add a param");
    await enter(page, '[open] [aria-label="The param’s name"]', "bite");
    await page.click("#rules-tab");
    await press(page, "Add a rule");
    await enter(page, '#rules [open] [aria-label="when"]', "me.size == 1");
    await enter(page, '#rules [open] [aria-label="do"]', "foe.hp -= bite");
    await enter(page, '[open] [aria-label="The rule’s name"]', "Bite");
    await says(page, "#rules [open] summary", "Bite");
    await press(page, "Move up", "#rules [open]");
    await says(page, "#rules summary", "Bite");
    await page.click("#targets-tab");
    await press(page, "Add a target");
    await enter(page, '[aria-label="between"]', "0.49, 0.51");
    await page.click("#params-tab");
    await enter(page, '[open] [aria-label="The param’s name"]', "nip");
    await holds(page, 'name = "Bite"\nwhen = "me.size == 1"\ndo = "foe.hp -= nip"\n\n[[rule]]\nname = "Attack"');
    // The bite makes up exactly for the point of damage that Small lacks.
    await says(page, "#verdict", "It meets its target");
    assert.deepEqual(page.complaints, []);
  });

  test("a team follows its row's new name, is edited by form, and any two rows can be weighed", async (context) => {
    const page = await served(context, `${starter}\n[teams]\nPair = ["Small", "Medium"]\nLone = ["Large"]\n`);
    await page.click("#roster-tab");
    await enter(page, '[aria-label="name of Small"]', "Imp");
    await page.click(".of-teams summary");
    await enter(page, '[aria-label="How many of fighter 1"]', "3");
    await holds(page, 'Pair = [{ "Imp" = 3 }, "Medium"]');
    await settled(page);
    await page.select("#worth-a", "Large");
    await page.select("#worth-b", "Imp");
    await page.click("#worth");
    await says(page, "#study", "Large is worth");
  });

  test("state keeps its label when its value is edited by form", async (context) => {
    const page = await served(context, starter.replace(/^hp = (".*?")/m, 'hp = { value = $1, label = "vigour" }'));
    await page.click("#rules-tab");
    await page.click(".of-fighter summary");
    await enter(page, '.of-fighter [open] [aria-label="value"]', "17");
    await holds(page, 'hp = { value = 17, label = "vigour" }');
  });

  test("a map is painted with the keyboard, and lands in the text", async (context) => {
    const page = await served(context, `${starter}\n[board.maps]\nhall = "a...b"\n`);
    await page.click("#board-tab");
    await page.click(".of-maps summary");
    await (await page.waitForSelector(".painter")).focus();
    for (const key of ["ArrowRight", "ArrowRight", "~"]) await page.keyboard.press(key);
    await holds(page, "a.~.b");
  });

  test("a pasted record of playtests is fitted", async (context) => {
    const [game, record] = ["toml", "simulated-fights.csv"].map((kind) => readFileSync(join(root, `tests/cases/heft.${kind}`), "utf8"));
    const page = await served(context, game);
    await page.click(".playtests summary");
    await page.$eval("#record", (box, text) => (box.value = text), record);
    await page.click("#fit");
    await says(page, "#study", "these 60 fights");
  });

  test("the grid shows the true roster after a refusal, and a double-click removes one row", async (context) => {
    const page = await served(context);
    await page.click("#roster-tab");
    await enter(page, '[aria-label="name of Small"]', "Large");
    await says(page, "#notice", "two rows would be named");
    await page.waitForFunction(() => document.querySelector('[aria-label="name of Small"]').value === "Small");
    await page.click('[aria-label="Remove row 1"]', { count: 2, delay: 100 });
    await says(page, "#moved", "Small");
    await settled(page);
    assert.deepEqual(await texts(page, "#matrix tbody th"), ["Medium", "Large"]);
  });

  test("the editor completes keys, members, params and functions, and explains them", async (context) => {
    const page = await served(context);
    const typed = [["foe.dodge", "foe.do", "foe.dodge", "column"], ["guard +", "gu", "guard", "A param: 10"], ["max(", "cla", "clamp(", "low, high"], ["on = ", "assu", "assumed = ", "rulebook"]];
    for (const [from, start, whole, about] of typed) {
      const before = await source(page);
      await retype(page, from, start);
      await says(page, "#text .completions", about);
      await page.keyboard.press("Enter");
      assert.equal(await source(page), before.replace(from, whole));
    }
  });

  test("a tuned answer replaces the last, and the report agrees with the page", async (context) => {
    const page = await alone(context, readFileSync(join(root, "tests/faults/edge-of-band.toml"), "utf8"));
    await page.type("#vary", "*.dodge");
    await page.click("#tune");
    await page.waitForSelector(".offers button");
    const [first, second] = await page.$$(".offers button");
    const applied = async (offer) => (await offer.click(), await says(page, "#state", "Not saved"), await settled(page), source(page));
    const onlyFirst = await applied(first);
    assert.notEqual(await applied(second), onlyFirst);
    assert.equal(await applied(first), onlyFirst);
    const [verdict] = await texts(page, "#verdict");
    assert.ok((await downloaded(page, "#report")).bytes.toString().includes(verdict), verdict);
  });

  test("a browser that cannot run the engine is told so", async (context) => {
    const page = await tab(context, await host(context), { prepare: (page) => page.evaluateOnNewDocument(() => delete globalThis.WebAssembly) });
    await page.click("#scratch");
    await says(page, "#error", "needs WebAssembly");
    await settled(page);
  });
});
