// What the page carries inside it. This module runs before any other changes the page.

/** @type {{ vocabulary: Vocabulary, standalone: Standalone | null }} */
export const { vocabulary, standalone } = JSON.parse(document.getElementById("assets")?.textContent ?? "");

/** A page on a disk has no address that a friend could open, so it shares a copy of itself. */
export const ownHtml = location.protocol === "file:" ? `<!doctype html>\n${document.documentElement.outerHTML}` : "";
