// Small helps for the page. Text goes in as text: only the engine's own HTML is ever parsed.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {string} id */
export const inputById = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/**
 * @template {keyof HTMLElementTagNameMap} K
 * @param {K} tag
 * @param {Partial<HTMLElementTagNameMap[K]>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[K]}
 */
export function make(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/** @param {string} label @param {() => void} onclick */
export const button = (label, onclick) => make("button", { type: "button", onclick }, label);

/**
 * Builds the children anew only if their shape has changed, so that a control is never taken from under the hand.
 * @param {HTMLElement} parent @param {unknown} shape @param {() => Node[]} build
 */
export function reshape(parent, shape, build) {
  if (parent.dataset.shape === JSON.stringify(shape)) return;
  parent.dataset.shape = JSON.stringify(shape);
  parent.replaceChildren(...build());
}

/**
 * What is still being typed is left alone.
 * @param {HTMLInputElement} input @param {string} value
 */
export function showValue(input, value) {
  if (input !== document.activeElement || input.dataset.isTyping !== "yes") input.value = value;
}

addEventListener("input", ({ target }) => target instanceof HTMLInputElement && (target.dataset.isTyping = target.type === "text" ? "yes" : ""));
addEventListener("change", ({ target }) => target instanceof HTMLInputElement && (target.dataset.isTyping = ""), true);

/**
 * What was unfolded stays so, and whatever scrolls stays where it was and can be reached by the keyboard.
 * @param {HTMLElement} part @param {string} html
 */
export function fill(part, html) {
  const unfolded = [...part.querySelectorAll("details")].map((details) => details.open);
  const scrolled = [...part.querySelectorAll(".scroll")].map((box) => [box.scrollLeft, box.scrollTop]);
  part.innerHTML = html;
  part.querySelectorAll("details").forEach((details, at) => (details.open = unfolded[at] ?? false));
  part.querySelectorAll(".scroll").forEach((box, at) => box.scrollTo(scrolled[at]?.[0] ?? 0, scrolled[at]?.[1] ?? 0));
  part.querySelectorAll(".scroll:not(.frame > *), .chart").forEach((box) => box.setAttribute("tabindex", "0"));
  part.classList.remove("old");
}

/** @param {string} path @param {string} text */
export function download(path, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  make("a", { href, download: path.split("/").at(-1) }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Makes a row of buttons show one panel each. @param {HTMLElement} list */
export function asTabs(list) {
  const tabs = [...list.querySelectorAll("button")];
  tabs.forEach((tab, at) => {
    tab.onclick = () => {
      for (const other of tabs) {
        other.ariaSelected = String(other === tab);
        other.tabIndex = other === tab ? 0 : -1;
        byId(other.getAttribute("aria-controls") ?? "").hidden = other !== tab;
      }
    };
    tab.onkeydown = ({ key }) => {
      const next = { ArrowLeft: tabs.at(at - 1), ArrowRight: tabs[(at + 1) % tabs.length] }[key];
      next?.focus();
      next?.click();
    };
  });
  tabs[0].click();
}
