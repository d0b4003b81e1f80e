// What every page does if it may run a script. It reads as well without.
(() => {
  // A page that was passed on alone has nothing beside it to link to.
  const site = /** @type {HTMLElement | null} */ (document.querySelector("nav.site"));
  const folder = location.pathname.split("/").at(-2) ?? "";
  if (site) site.hidden = ![folder, unescaped(folder)].includes(site.dataset.folder ?? "");

  /** @param {string} text */
  function unescaped(text) {
    try {
      return decodeURIComponent(text);
    } catch {
      return text;
    }
  }

  // A link to a folded section opens it, and paper shows every table row and section.
  const unfoldTarget = () => document.querySelector("details:target")?.setAttribute("open", "");
  addEventListener("hashchange", unfoldTarget);
  unfoldTarget();
  addEventListener("beforeprint", () => document.querySelectorAll("details:not(.pairing *)").forEach((part) => part.setAttribute("open", "")));

  // Whatever is too large for its box says so, and the keyboard can scroll it.
  const observer = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      const box = /** @type {HTMLElement} */ (target);
      const ways = [box.scrollWidth > box.clientWidth + 1 && "sideways", box.scrollHeight > box.clientHeight + 1 && "down"];
      const hint = /** @type {HTMLElement} */ (box.previousElementSibling);
      hint.textContent = `Scroll ${ways.filter(Boolean).join(" and ")} for more ${ways[0] ? "→" : "↓"}`;
      hint.hidden = !ways.some(Boolean);
      if (!hint.hidden && !box.querySelector("a")) box.tabIndex = 0;
    }
  });
  for (const box of document.querySelectorAll(".scroll, .chart")) {
    const frame = Object.assign(document.createElement("div"), { style: box.getAttribute("style") ?? "" });
    box.replaceWith(frame);
    frame.append(Object.assign(document.createElement("p"), { className: "more", hidden: true }), box);
    observer.observe(box);
  }
})();
