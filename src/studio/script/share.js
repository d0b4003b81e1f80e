// A scenario as a link. It stands after the `#`, which a browser sends to nobody.
import { written } from "studio/changes.js";
import { byId, make } from "studio/dom.js";
import { notify } from "studio/notices.js";
import { packed, unpacked } from "studio/packing.js";
import { current } from "studio/project.js";

const PREFIX = "#game=";

export async function share() {
  await written();
  const link = location.href.split("#")[0] + PREFIX + (await packed(JSON.stringify(current())));
  const isCopied = await navigator.clipboard?.writeText(link).then(() => true, () => false);
  notify(`${isCopied ? "Copied." : "Copy this link."} It holds the whole scenario.`);
  const box = make("input", { type: "text", readOnly: true, value: link, ariaLabel: "The link" });
  byId("notice").lastChild?.before(box);
  box.select();
}

/** The link is then taken off the address, so that a reload keeps later edits. @returns {Promise<Version | undefined>} */
export async function fromLink() {
  if (!location.hash.startsWith(PREFIX)) return;
  const base64 = location.hash.slice(PREFIX.length);
  history.replaceState(null, "", location.href.split("#")[0]);
  try {
    const { main, files } = JSON.parse(new TextDecoder().decode(await unpacked(decodeURIComponent(base64))));
    const isWhole = typeof main === "string" && Object.hasOwn(files, main) && Object.values(files).every((text) => typeof text === "string");
    if (isWhole) return { main, files };
  } catch {
    // It is told below.
  }
  notify("That link holds no whole scenario. It may have been cut short.");
}
