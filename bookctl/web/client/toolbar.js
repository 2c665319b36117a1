// The toolbar: book name and size, mode and policy selectors, and download.

/** @import {Explorer} from "./explorer.js" */
import { sendRequest } from "./api.js";
import { createHtml, getElement, setChildren } from "./dom.js";
import { formatCount } from "./format.js";
import { showError } from "./toast.js";

/** @param {Explorer} explorer */
async function downloadPolyglot({ view, selection, filters }) {
  const href = URL.createObjectURL(
    await (await sendRequest("polyglot", { ...selection, ...filters })).blob(),
  );
  createHtml("a", { href, download: `${view?.book.name.replace(/\.[^.]*$/, "")}.bin` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {HTMLSelectElement} select
 * @param {string[]} names
 * @param {string} selectedName
 */
function populateSelect(select, names, selectedName) {
  if (select.length === 0) setChildren(select, ...names.map((name) => createHtml("option", {}, name)));
  select.value = selectedName;
}

/** @param {Explorer} explorer */
export function mountToolbar(explorer) {
  const [mode, policy] = [getElement("mode", HTMLSelectElement), getElement("policy", HTMLSelectElement)];
  const download = getElement("download", HTMLButtonElement);
  mode.onchange = () => explorer.updateSelection({ mode: mode.value });
  policy.onchange = () => explorer.updateSelection({ policy: policy.value });
  download.onclick = async () => {
    download.disabled = true;
    await downloadPolyglot(explorer).catch(showError);
    download.disabled = false;
  };

  explorer.subscribe((view) => {
    const { book } = view;
    const size = [formatCount(book.positions, "position"), book.games > 0 && formatCount(book.games, "game")];
    setChildren(getElement("book-name", HTMLElement), book.name);
    setChildren(getElement("book-size", HTMLElement), size.filter(Boolean).join(" · "));
    getElement("read-only", HTMLElement).hidden = !book.read_only;
    document.body.classList.toggle("read-only", book.read_only);
    populateSelect(mode, book.modes, view.mode);
    populateSelect(policy, book.policies, view.policy);
  });
}
