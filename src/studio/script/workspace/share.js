// A game as a link. It stands after the `#`, which a browser sends to nobody.
import { ownHtml } from "studio/assets.js";
import { byId, download, make } from "studio/dom.js";
import { ask } from "studio/engine/engine.js";
import { packed, unpacked } from "studio/engine/packing.js";
import { notify } from "studio/notices.js";
import { written } from "studio/workspace/changes.js";
import { createGame, forEngine, loadGame, openGame } from "studio/workspace/game.js";
import { randomId } from "studio/workspace/outbox.js";

const PREFIX = "#game=";

export async function share() {
  await written();
  const project = forEngine();
  const { answer: files, error } = await ask({ ask: "files_in_use", project });
  if (!files) return notify(error?.summary ?? "");
  const [game, holds] = [await packed(JSON.stringify({ ...project, files })), `It holds ${Object.keys(files).join(", ")} and the seed.`];
  if (ownHtml) {
    const name = `${project.main.replace(/\.toml$/i, "")}-studio.html`;
    download(name, ownHtml.replace(/(?<= id="shared">)[^<]*/, `${randomId()} ${game}`));
    return notify(`A link to a page on your disk would work for nobody else, so send ${name}: it opens this game in any browser. ${holds}`);
  }
  const link = location.origin + location.pathname + PREFIX + game;
  const isCopied = await navigator.clipboard?.writeText(link).then(() => true, () => false);
  notify(`${isCopied ? "Copied." : "Copy this link."} ${holds}`);
  const box = make("input", { type: "text", readOnly: true, value: link, ariaLabel: "The link" });
  byId("notice").lastChild?.before(box);
  box.select();
}

/** @param {string} base64 */
async function unpackedGame(base64) {
  try {
    const { main, files, seed } = JSON.parse(new TextDecoder().decode(await unpacked(decodeURIComponent(base64))));
    const isWhole = typeof main === "string" && Object.hasOwn(files, main) && Object.values(files).every((text) => typeof text === "string");
    if (isWhole) return { main, files, seed: Number.isSafeInteger(seed) && seed > 0 ? seed : 0 };
  } catch {
    // It is reported below.
  }
  notify("That link holds no whole scenario. It may have been cut short.");
}

/** Says whether it opened a game. The link is taken off the address, so that a reload does not open it again. */
export async function followLink() {
  if (!location.hash.startsWith(PREFIX)) return false;
  const game = await unpackedGame(location.hash.slice(PREFIX.length));
  await written();
  const isOpen = game !== undefined && (await openGame(createGame(game)));
  history.replaceState(history.state, "", location.href.split("#")[0]);
  return isOpen;
}

/** The id of the game that this copy of the page was sent with. It is made the first time. */
export async function sharedInPage() {
  const [id, base64] = (byId("shared").textContent ?? "").split(" ");
  if (!base64) return undefined;
  if (await loadGame(id)) return id;
  const game = await unpackedGame(base64);
  return game && createGame({ id, ...game });
}
