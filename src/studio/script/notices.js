// The one line on which the page speaks up.
import { button, byId } from "studio/dom.js";

/** @param {string} text @param {Record<string, () => void>} offers */
export function notify(text, offers = {}) {
  const notice = byId("notice");
  const offered = Object.entries({ ...offers, Dismiss: () => {} }).map(([label, take]) =>
    button(label, () => {
      notice.replaceChildren();
      take();
    }),
  );
  notice.replaceChildren(...(text ? [text, ...offered] : []));
}

/** An error that did not come from the engine. @param {string} text @returns {Problem} */
export const problem = (text) => ({ text, summary: text, file: null, line: null, fixes: [], missing_file: null });
