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
 * Keeps one component for each item, and makes one anew only if the item's kind has changed.
 * @template T
 * @param {HTMLElement} parent @param {(item: T) => Component<T>} create @param {(item: T) => unknown} kindOf
 */
export function componentList(parent, create, kindOf = () => "") {
  /** @type {(Component<T> & { kind: unknown })[]} */
  const components = [];
  return (/** @type {T[]} */ items) => {
    components.splice(items.length).forEach(({ element }) => element.remove());
    items.forEach((item, at) => {
      const old = components[at];
      if (old?.kind !== kindOf(item)) {
        components[at] = { ...create(item), kind: kindOf(item) };
        if (old) old.element.replaceWith(components[at].element);
        else parent.append(components[at].element);
      }
      components[at].show(item);
    });
  };
}

/** @param {HTMLSelectElement} select @param {string[]} values @param {string} none */
export function showOptions(select, values, none = "") {
  const chosen = select.value;
  reshape(select, values, () => values.map((value) => make("option", { value }, value || none)));
  if (values.includes(chosen)) select.value = chosen;
}

/** A box whose text has been typed in, and not yet handed on as a change. @type {EventTarget | null} */
let typedIn = null;

addEventListener("input", ({ target }) => (typedIn = target instanceof HTMLElement && target.matches('[type="text"], textarea:not(#source)') ? target : null), true);
addEventListener("change", () => (typedIn = null), true);
addEventListener("focusout", finishTyping);

export const isTyping = () => typedIn !== null;

export function finishTyping() {
  typedIn?.dispatchEvent(new Event("change"));
  typedIn = null;
}

/**
 * What is still being typed is left alone.
 * @param {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} box @param {string} value
 */
export function showValue(box, value) {
  if (box !== typedIn && box.value !== value) box.value = value;
}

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

/** @param {string} path @param {BlobPart} contents */
export function download(path, contents) {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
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
