// The studio never loses work, and never shares more than was meant.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync, gunzipSync } from "node:zlib";
import { downloaded, enter, fileOf, filesOf, holds, host, pick, press, retype, says, serve, settled, slide, source, standalone, starter, starters } from "./studio-support.js";
import { inEachBrowser, texts } from "./support.js";

const LIST = "name,size,dodge,fist\nImp,1,3,1d4\nOgre,3,-3,1d10\n";
const withList = `sizes = "list.csv"\n${starter.replace(/\[sizes\][^[]*/, "")}`;

/** As every release has made them. */
const linkTo = (address, game) => `${address}#game=${gzipSync(JSON.stringify(game)).toString("base64")}`;
const gameOf = (text) => ({ main: "game.toml", files: { "game.toml": text } });

const reload = async (page) => (await page.reload(), page.waitForSelector("body[data-screen]"));

async function gameNames(page, count) {
  await page.click("#games");
  await page.waitForFunction((count) => document.querySelectorAll("#kept-games li").length === count, { polling: 20 }, count);
  return page.$$eval("#kept-games input", (boxes) => boxes.map((box) => box.value));
}

/** Every text of the scenario in every game: the present ones, and each that its history can restore. */
const everyVersion = (page) =>
  page.evaluate(`(async () => {
    const { allGames, readHistory } = await import("studio/workspace/database.js");
    const histories = await Promise.all((await allGames()).map(({ id }) => readHistory(id)));
    return histories.flatMap(({ files, versions }) => [files, ...versions.map(({ before }) => before)].map((texts) => texts["game.toml"]));
  })()`);

inEachBrowser((open) => {
  const { tab, served, alone, ways } = starters(open);

  for (const [way, start] of ways) {
    describe(way, () => {
      test("two tabs stay in step, and a save in either keeps the other's edit", async (context) => {
        const page = await start(context);
        const other = await tab(context, page.url());
        await settled(other);
        await slide(other, "crush", 1);
        await holds(page, "crush = { value = 1,");
        await retype(page, "guard = 10", "guard = 11");
        await holds(other, "guard = 11");
        await page.bringToFront();
        assert.equal(await page.save(), starter.replace("value = 4,", "value = 1,").replace("guard = 10", "guard = 11"));
        await says(other, "#state", "Saved");
      });

      test("what a revert replaced is restored after a reload, and a revert goes to the last save", async (context) => {
        const page = await start(context);
        await slide(page, "crush", 2);
        const saved = await page.save();
        await retype(page, "guard = 10", "guard = 12");
        await page.click("#revert");
        await says(page, "#state", "Saved");
        await reload(page);
        assert.equal(await source(page), saved);
        await page.click("#history-tab");
        await says(page, "#versions li", way === "with a server" ? "Before a load from disk" : "Before a revert");
        await press(page, "Restore", "#versions");
        await holds(page, "guard = 12");
      });

      test("an edit that a reload interrupts is kept", async (context) => {
        const page = await start(context);
        await page.click("#params summary");
        await (await page.waitForSelector('#params [open] [aria-label="about"]')).type("Half typed");
        await reload(page);
        await holds(page, 'about = "Half typed"');
      });

      test("no version is lost in a random series of edits, reloads, tabs, links and changes on disk", async (context) => {
        let seed = 20261230;
        const below = (limit) => (seed = (seed * 48271) % 0x7fffffff) % limit;
        const pages = [await start(context)];
        const [{ path }, address, seen] = [pages[0], pages[0].url(), new Set([starter])];
        const replaceText = (page, text) => page.$eval("#source", (area, text) => ((area.value = text), area.dispatchEvent(new Event("input"))), text);
        const actions = [
          async (page, mark) => replaceText(page, `${await source(page)}${mark}\n`),
          async (page, mark) => replaceText(page, `${mark}\n${await source(page)}`),
          // Both at once, and on one line.
          async (page, mark) => Promise.all(pages.map((each, at) => (seen.add(`${mark}.${at}\n${starter}`), replaceText(each, `${mark}.${at}\n${starter}`)))),
          (page) => page.click("#undo"),
          (page) => page.click("#revert"),
          (page) => (path ? Promise.all([page.waitForResponse((response) => response.url().includes("/save")), page.click("#save")]) : page.save()),
          (page) => reload(page),
          async () => pages.length < 3 && pages.push(Object.assign(await tab(context, address), { save: () => {} })),
          async (page, mark) => {
            seen.add(`${mark}\n${starter}`);
            if (!path) return page.goto(linkTo(address, gameOf(`${mark}\n${starter}`))).then(() => holds(page, mark));
            writeFileSync(path, `${mark}\n${starter}`);
            await page.click("#revert");
            await holds(page, mark);
          },
        ];
        for (let step = 0; step < 45; step++) {
          const page = pages[below(pages.length)];
          await holds(page, "format");
          seen.add(await source(page));
          await actions[below(actions.length)](page, `# Step ${step}`);
          await holds(page, "format");
          seen.add(await source(page));
        }
        await reload(pages[0]);
        const kept = new Set(await everyVersion(pages[0]));
        assert.ok(seen.size > 15);
        assert.deepEqual([...seen].filter((text) => !kept.has(text)), []);
      });
    });
  }

  describe("with a server", () => {
    test("an idle page follows the disk, and Save writes only what was edited in the page", async (context) => {
      const page = await served(context, withList, { others: { "list.csv": LIST } });
      const list = join(dirname(page.path), "list.csv");
      await slide(page, "crush", 1);
      await says(page, "#moved", "crush went from");
      writeFileSync(page.path, `# Theirs.\n${withList}`);
      writeFileSync(list, LIST.replace("Ogre", "Troll"));
      await says(page, ".matrix", "Troll");
      await page.click("#save");
      await says(page, "#notice", "game.toml changed on disk");
      assert.equal(readFileSync(page.path, "utf8"), `# Theirs.\n${withList}`);
      await press(page, "Load from disk");
      await holds(page, "# Theirs");
      await page.click("#undo");
      await says(page, "#state", "Not saved");
      assert.equal(await page.save(), withList.replace("value = 4,", "value = 1,"));
      assert.equal(readFileSync(list, "utf8"), LIST.replace("Ogre", "Troll"));
    });

    test("a stopped server loses no edit, and an old tab says what to do", async (context) => {
      const page = await served(context);
      await page.server.stop();
      await slide(page, "crush", 1);
      await says(page, "#notice", "open the new address");
      await says(page, "#state", "Not saved");
      const again = await serve(page.path, page.server.port);
      context.after(again.stop);
      const next = await tab(context, again.address);
      await says(next, "#moved", "crush went from 4 to 1");
      await holds(page, "crush = { value = 1,");
      await retype(page, "guard = 10", "guard = 12");
      await holds(next, "guard = 12");
      assert.match(await (await fetch(page.server.address)).text(), /Open the one that `sizeup studio` printed/);
    });

    test("the draft of an earlier release is carried over, with the changes that were waiting", async (context) => {
      const page = await served(context);
      const [path] = filesOf({ "game.toml": starter });
      const cells = [["name", "size", "dodge", "fist", ""], ["Imp", "1", "4", "1d4", ""], ["Large", "3", "-4", "1d8", ""], ["", "", "", "", ""]];
      const waiting = [{ kind: "set", knob: "crush", value: "1" }, { kind: "switch", switch: { rule: "Crushing blow" }, is_on: false }, { kind: "roster", side: "sizes", cells }];
      const draft = { ...gameOf(`# Mine.\n${starter}`), saved: { "game.toml": starter }, waiting };
      await page.evaluate((key, draft) => localStorage.setItem(key, draft), `sizeup ${path}`, JSON.stringify(draft));
      await page.server.stop();
      const again = await serve(path, page.server.port);
      context.after(again.stop);
      await page.goto(again.address);
      await says(page, ".matrix", "Imp");
      assert.match(await source(page), /^# Mine[^]*crush = \{ value = 1,[^]*off = true/);
    });
  });

  describe("with no server", () => {
    test("a link and a file each make a game, which can be renamed, copied, removed and restored", async (context) => {
      const page = await alone(context);
      await retype(page, "My game", "Mine");
      await says(page, "#title", "Mine");
      await page.goto(linkTo(page.url(), gameOf(starter.replace("My game", "Theirs"))));
      await says(page, "#title", "Theirs");
      await page.click("#undo");
      await pick(page, [fileOf("sizes = ")]);
      await says(page, "#error", "game.toml");
      assert.deepEqual(await texts(page, "#title, #matrix *, #params summary"), ["game.toml"]);
      await reload(page);
      assert.deepEqual(await gameNames(page, 3), ["game.toml", "Theirs", "Mine"]);
      await press(page, "Remove", "#kept-games");
      await page.waitForSelector("#removed", { visible: true });
      await enter(page, "#kept-games input", "Hers");
      await press(page, "Copy", "#kept-games");
      await page.click("#removed summary");
      await press(page, "Restore", "#removed");
      await page.waitForSelector("#removed", { hidden: true });
      await press(page, "Open", "#kept-games li:last-child");
      await holds(page, 'title = "Mine"');
      assert.deepEqual((await gameNames(page, 4)).sort(), ["Hers", "Hers (copy)", "Mine", "game.toml"]);
    });

    test("a large roster is kept, and a game is saved as a set that opens again", async (context) => {
      const list = `${LIST.replace("fist", "fist,lore").replace("1d4", `1d4,${"word ".repeat(1_200_000)}`)}`;
      const page = await alone(context, withList, { others: { "list.csv": list } });
      await slide(page, "crush", 1);
      await says(page, "#moved", "crush went from");
      await reload(page);
      await says(page, "#moved", "crush went from");
      const { name, bytes } = await downloaded(page, "#save");
      await pick(page, [fileOf(bytes, name)]);
      await says(page, ".matrix", "Ogre");
      await holds(page, "crush = { value = 1,");
      await gameNames(page, 2);
    });

    test("a missing parent is asked for", async (context) => {
      const page = await tab(context, await host(context));
      await pick(page, [fileOf('extends = "game.toml"', "child.toml")]);
      await says(page, "#error", "Add game.toml…");
      await pick(page, filesOf({ "game.toml": withList, "list.csv": LIST }), "#added");
      await says(page, ".matrix", "Ogre");
    });

    test("a link holds the seed and only the files in use", async (context) => {
      const page = await alone(context, starter, { prepare: (page) => page.evaluateOnNewDocument(() => delete Response.prototype.bytes) });
      await pick(page, [fileOf(LIST.replace("Ogre", "Secret"), "secret.csv")], "#added");
      await pick(page, [fileOf(LIST, "public.csv")], "#added");
      await page.$eval("#seed", (box) => ((box.value = 7), box.dispatchEvent(new Event("change"))));
      await page.click("#share");
      const hash = await (await page.waitForSelector("#notice input")).evaluate((box) => new URL(box.value).hash);
      assert.deepEqual(Object.keys(JSON.parse(gunzipSync(Buffer.from(hash.slice(6), "base64"))).files), ["game.toml", "public.csv"]);
      const friend = await tab(context, (await host(context)) + hash);
      await says(friend, ".matrix", "Ogre");
      assert.equal(await friend.$eval("#seed", (box) => box.value), "7");
    });

    test("a page on a disk shares a copy of itself, with no path in it", async (context) => {
      const page = await tab(context, standalone);
      await pick(page, filesOf({ "game.toml": withList, "list.csv": LIST }));
      await settled(page);
      await slide(page, "crush", 1);
      await reload(page);
      await says(page, "#moved", "crush went from");
      const { name, bytes } = await downloaded(page, "#share");
      assert.ok(!bytes.includes(dirname(new URL(standalone).pathname)));
      await says(await tab(context, pathToFileURL(fileOf(bytes, name)).href), ".matrix", "Ogre");
    });

    test("a browser that cannot store says so until the game is saved", async (context) => {
      const refuse = () => (IDBObjectStore.prototype.put = () => { throw new DOMException("", "QuotaExceededError"); });
      const page = await alone(context, starter, { prepare: (page) => page.evaluateOnNewDocument(refuse) });
      await slide(page, "crush", 1);
      await says(page, "#at-risk", "Save “My game” before you leave");
      await gameNames(page, 1);
      await press(page, "Open", "#kept-games");
      await holds(page, "crush = { value = 1,");
      await says(page, "#at-risk", "cannot store");
      await page.save();
      await page.waitForSelector("#at-risk:empty");
    });

    test("the drafts of an earlier release are carried over once", async (context) => {
      const page = await tab(context, await host(context));
      const draft = (main, files) => JSON.stringify({ main, files, saved: { ...files, [main]: starter }, waiting: [] });
      const [own, other] = [draft("game.toml", { "game.toml": withList, "list.csv": LIST }), draft("b.toml", { "b.toml": `# B.\n${starter}` })];
      await page.evaluate((items) => Object.assign(localStorage, items), { "sizeup game game.toml": own, "sizeup last game": own, "sizeup game b.toml": other });
      await page.evaluate(() => history.replaceState(null, ""));
      await reload(page);
      await says(page, ".matrix", "Ogre");
      await says(page, "#state", "Not saved");
      await retype(page, "guard = 10", "guard = 12");
      await reload(page);
      await holds(page, "guard = 12");
      assert.deepEqual(await gameNames(page, 2), ["My game", "b.toml"]);
    });
  });
});
