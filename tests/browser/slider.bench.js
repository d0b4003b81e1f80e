// How long the matrix takes to follow a slider, in each shipped duel and in both ways of running the studio.
import assert from "node:assert/strict";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { serve, standalone } from "./studio-support.js";
import { DESK, inEachBrowser, root, texts } from "./support.js";

// The first has no slider, and the second no duel.
const others = ["bestiary.toml", "secret-wars.toml"];
const games = readdirSync(join(root, "scenarios")).filter((name) => name.endsWith(".toml") && !others.includes(name));

/** From the slider's event to the frame that shows the new matrix, while the last edit is still being refined. */
async function follow() {
  const slider = document.querySelector("input[type=range]:not([hidden])");
  const [own, times] = [Number(slider.value), []];
  const other = own + (own < Number(slider.max) ? 1 : -1) * Number(slider.step);
  for (let move = 0; move < 10; move++) {
    await new Promise((resolve) => setTimeout(resolve, 250));
    const began = performance.now();
    slider.value = move % 2 ? own : other;
    slider.dispatchEvent(new Event("input"));
    await new Promise((resolve) => new MutationObserver(resolve).observe(document.getElementById("matrix"), { childList: true }));
    await new Promise(requestAnimationFrame);
    times.push(performance.now() - began);
  }
  return times.sort((one, other) => one - other).map(Math.round);
}

inEachBrowser((open) => {
  for (const game of games) {
    test(game, async (context) => {
      const server = await serve(join(root, "scenarios", game));
      const told = [];
      for (const [address, aim] of [[server.address, 100], [standalone, 300]]) {
        const page = await open(address, { viewport: DESK });
        if (address === standalone) {
          await page.waitForSelector("body[data-screen]");
          await page.$eval("#games", (button) => button.click());
          await (await page.waitForSelector("#examples", { visible: true })).select(game);
          await page.click("#try");
        }
        await page.waitForSelector(".matrix");
        await new Promise((resolve) => setTimeout(resolve, 1000));
        const times = await page.evaluate(follow);
        assert.deepEqual(await texts(page, "#error:not(:empty)"), []);
        told.push(`median ${times[5]} ms, worst ${times[9]}, aim ${aim}: ${times[5] <= aim ? "met" : "MISSED"}`);
        await page.close();
      }
      await server.stop();
      context.diagnostic(`With a server: ${told[0]}. With none: ${told[1]}.`);
    });
  }
});
