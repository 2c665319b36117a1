// The game filters above the move table, or the hint that replaces them in a book without stored games.

/** @import {Explorer} from "./explorer.js" */
/** @import {Filters} from "./types.js" */
import { createHtml, getElement, setChildren } from "./dom.js";
import { parseFilters } from "./url_state.js";

/**
 * @param {string | undefined} min
 * @param {string | undefined} max
 * @param {(range: string) => string} addUnit
 */
function describeRange(min, max, addUnit) {
  if (min && max) return addUnit(min === max ? min : `${min} to ${max}`);
  return min ? addUnit(`≥ ${min}`) : max && addUnit(`≤ ${max}`);
}

/**
 * Returns a label for each group of filters that is set, with the names of the group's filters.
 * @param {Filters} filters
 */
function describeFilters(filters) {
  const { since, until, player, side, termination, "time-control": timeControl } = filters;
  /** @type {[label: string | undefined, ...names: string[]][]} */
  const groups = [
    [player, "player"],
    [side && `as ${side === "white" ? "White" : "Black"}`, "side"],
    [describeRange(filters["min-elo"], filters["max-elo"], (range) => `Elo ${range}`), "min-elo", "max-elo"],
    [
      since && until
        ? describeRange(since, until, String)
        : since
          ? `since ${since}`
          : until && `until ${until}`,
      "since",
      "until",
    ],
    [timeControl?.replaceAll(",", ", "), "time-control"],
    [filters.variant, "variant"],
    [termination && `ending: ${termination.replaceAll(",", ", ")}`, "termination"],
    [
      describeRange(filters["min-length"], filters["max-length"], (range) => `${range} plies`),
      "min-length",
      "max-length",
    ],
  ];
  return groups.filter(([label]) => label);
}

/**
 * A list's items that have no checkbox go to its text field.
 * @param {HTMLFormElement} form
 * @param {Filters} filters
 */
function fillForm(form, filters) {
  const checkboxes = [...form.querySelectorAll("input")].filter(({ type }) => type === "checkbox");
  for (const box of checkboxes) box.checked = (filters[box.name] ?? "").split(",").includes(box.value);
  for (const field of [...form.querySelectorAll("input"), ...form.querySelectorAll("select")]) {
    if (field.type === "checkbox") continue;
    const hasCheckbox = (/** @type {string} */ item) =>
      checkboxes.some(({ name, value }) => name === field.name && value === item);
    const items = (filters[field.name] ?? "").split(",");
    field.value = items.filter((item) => !hasCheckbox(item)).join(",");
  }
}

/** @param {Explorer} explorer */
export function mountFilterForm(explorer) {
  const form = getElement("filters", HTMLFormElement);
  const toggle = getElement("filter-toggle", HTMLElement);
  const summary = getElement("filter-summary", HTMLElement);
  /** The filters that the form shows or has submitted. While they are current, typed text is kept. */
  let shownFilters = "";

  /** @param {EventTarget | null} invalidField */
  function markInvalidField(invalidField) {
    for (const field of form.elements) field.ariaInvalid = field === invalidField ? "true" : null;
  }

  toggle.onclick = () => {
    form.hidden = !form.hidden;
    toggle.setAttribute("aria-expanded", String(!form.hidden));
  };
  form.onsubmit = (event) => event.preventDefault();
  form.onkeydown = (event) => {
    if (event.key !== "Escape") return;
    toggle.focus();
    toggle.click();
  };
  form.onchange = async ({ target }) => {
    const filters = parseFilters(new FormData(form));
    shownFilters = JSON.stringify(filters);
    await explorer.setFilters(filters);
    // The explorer reverts filters that the server rejects. The text stays, so that it can be corrected.
    if (shownFilters !== JSON.stringify(filters)) return;
    markInvalidField(explorer.filters === filters ? null : target);
  };

  /**
   * @param {string | undefined} label
   * @param {string[]} names
   */
  function createChip(label, names) {
    const removeFilters = () =>
      explorer.setFilters(
        Object.fromEntries(Object.entries(explorer.filters).filter(([name]) => !names.includes(name))),
      );
    return createHtml(
      "button",
      { class: "chip", title: "Remove this filter", click: removeFilters },
      createHtml("span", {}, label),
    );
  }

  let currentFilters = "";
  explorer.subscribe(({ book, warnings = [] }) => {
    const isAvailable = book.stores_games || Boolean(book.reference?.stores_games);
    document.body.classList.toggle("has-filters", isAvailable);
    document.body.classList.toggle("stores-games", book.stores_games);
    getElement("games-hint", HTMLElement).hidden = book.stores_games || book.positions === 0;
    getElement("games-hint-book", HTMLElement).textContent = book.name;
    getElement("filter-scope", HTMLElement).hidden = book.stores_games;

    setChildren(
      getElement("filter-warnings", HTMLElement),
      ...warnings.map((text) => createHtml("p", { class: "note" }, text)),
    );

    const filters = JSON.stringify(explorer.filters);
    if (filters === currentFilters) return;
    currentFilters = filters;
    if (filters !== shownFilters) {
      fillForm(form, explorer.filters);
      markInvalidField(null);
    }
    shownFilters = filters;
    const chips = describeFilters(explorer.filters).map(([label, ...names]) => createChip(label, names));
    summary.hidden = chips.length === 0;
    setChildren(
      summary,
      ...chips,
      createHtml("button", { class: "plain link", click: () => explorer.setFilters({}) }, "Clear all"),
    );
  });
}
