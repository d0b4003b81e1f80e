// Checking which column of a list a draft takes for what, before it becomes a game.
import { labelled } from "studio/controls/fields.js";
import { byId, make, showOptions } from "studio/dom.js";

/**
 * Gives the draft that the user accepts, or nothing.
 * @param {Imported} first @param {(columns: string[]) => Promise<Imported>} redraft @returns {Promise<Imported | undefined>}
 */
export function confirmDraft(first, redraft) {
  const [dialog, use] = [/** @type {HTMLDialogElement} */ (byId("draft")), /** @type {HTMLButtonElement} */ (byId("draft-use"))];
  /** @type {Map<string, string>} */
  const corrections = new Map();
  let [latest, asked] = [first, 0];

  /** @param {string} role @param {string} column */
  async function correct(role, column) {
    const request = ++asked;
    corrections.set(role, `${role}=${column || "none"}`);
    use.disabled = true;
    const answer = await redraft([...corrections.values()]).catch((/** @type {Error} */ error) => error);
    if (request !== asked) return;
    if (answer instanceof Error) byId("draft-problem").textContent = answer.message;
    else show((latest = answer));
  }

  const rows = (first.draft?.choices ?? []).map(({ role, label }) => {
    const select = make("select", { ariaLabel: label, onchange: () => correct(role, select.value) });
    return { select, element: labelled(label, select) };
  });

  /** @param {Imported} imported */
  function show({ draft }) {
    draft?.choices.forEach(({ column, shown }, at) => {
      showOptions(rows[at].select, [...new Set(["", ...draft.columns, column ?? ""])], "none");
      rows[at].select.value = column ?? "";
      rows[at].element.lastElementChild?.replaceChildren(shown);
    });
    byId("draft-problem").textContent = draft?.problem ? `Choose a column for the health or the damage: ${draft.problem}.` : "";
    byId("draft-left-out").replaceChildren(...(draft?.left_out ?? []).map((sentence) => make("li", {}, sentence.replaceAll("`", ""))));
    use.disabled = Boolean(draft?.problem);
  }

  byId("draft-columns").replaceChildren(...rows.map(({ element }) => element));
  show(first);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "use" ? latest : undefined)));
}
