// With no server: the first screen, with the ways to start and the user's games.
import { standalone } from "studio/assets.js";
import { button, byId, componentList, inputById, make, showValue } from "studio/dom.js";
import { notify } from "studio/notices.js";
import { resume, written } from "studio/workspace/changes.js";
import { allGames, deleteGame } from "studio/workspace/database.js";
import { openFiles, startFiles } from "studio/workspace/files.js";
import { createGame, current, describe, events, loadGame, nameOf, openGame, sessions } from "studio/workspace/game.js";
import { outbox } from "studio/workspace/outbox.js";
import { followLink, share, sharedInPage } from "studio/workspace/share.js";

/** @param {string} id */
const switchTo = (id) => written().then(() => openGame(id));

/** The newest first. */
async function listed() {
  const stored = await allGames().catch(() => []);
  const inMemory = outbox.isEmpty() ? [] : [...sessions.values()].map(({ game }) => game);
  const games = [...new Map([...stored, ...inMemory].map((game) => [game.id, game])).values()];
  return games.filter(({ id }) => !id.startsWith("disk ")).sort((one, other) => (other.lastEdit?.time ?? 0) - (one.lastEdit?.time ?? 0));
}

/** @param {string} id */
async function copy(id) {
  const game = await loadGame(id);
  if (game) createGame({ ...game, id: undefined, name: `${nameOf(game)} (copy)`, isOnDisk: false });
}

/** @param {GameInfo} game */
async function deleteForGood(game) {
  if (!confirm(`Delete “${nameOf(game)}” and its history? This cannot be undone.`)) return;
  sessions.delete(game.id);
  await deleteGame(game.id).catch(() => notify("This browser could not delete it."));
  showGames();
}

/** @param {GameInfo} game @returns {Component<GameInfo>} */
function row(game) {
  const name = make("input", { type: "text", ariaLabel: "The game’s name", onchange: () => describe({ name: name.value.trim() }, game.id) });
  const edited = make("small");
  const actions = game.isRemoved
    ? [button("Restore", () => describe({ isRemoved: false }, game.id)), button("Delete for good", () => deleteForGood(game))]
    : [button("Open", () => switchTo(game.id)), button("Copy", () => copy(game.id)), button("Remove", () => describe({ isRemoved: true }, game.id))];
  return {
    element: make("li", {}, name, edited, make("span", {}, ...actions)),
    show(shown) {
      game = shown;
      showValue(name, nameOf(game));
      edited.textContent = game.lastEdit ? new Date(game.lastEdit.time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }) : "";
    },
  };
}

const lists = ["kept", "removed"].map((id) => ({ part: byId(id), show: componentList(byId(`${id}-games`), row) }));

async function showGames() {
  if (current().id) return;
  const games = await listed();
  lists.forEach(({ part, show }, isRemoved) => {
    const shown = games.filter((game) => Number(game.isRemoved ?? false) === isRemoved);
    part.hidden = shown.length === 0;
    show(shown);
  });
}

function startFirstScreen() {
  const { examples = [], blank = "" } = standalone ?? {};
  const chooser = /** @type {HTMLSelectElement} */ (byId("examples"));
  chooser.append(...examples.map(({ main, title }) => make("option", { value: main }, title)));
  byId("try").onclick = () => openGame(createGame(examples[chooser.selectedIndex]));
  byId("scratch").onclick = () => openGame(createGame({ main: "game.toml", files: { "game.toml": blank } }));
  inputById("cells").onpaste = (event) => {
    event.preventDefault();
    openFiles([new File([event.clipboardData?.getData("text/plain") ?? ""], "roster.csv")]);
  };
}

export async function start() {
  startFiles();
  startFirstScreen();
  byId("games").onclick = () => switchTo("");
  byId("share").onclick = share;
  addEventListener("hashchange", followLink);
  ["stored", "behind"].forEach((type) => outbox.addEventListener(type, showGames));
  // Each tab remembers its own game across a reload.
  const remembered = history.state?.game;
  events.addEventListener("opened", () => {
    history.replaceState({ game: current().id }, "");
    showGames();
    resume();
  });
  if (!(await followLink())) await openGame(remembered ?? (await sharedInPage()) ?? (await listed()).find((game) => !game.isRemoved)?.id ?? "");
}
