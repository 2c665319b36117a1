// DOM construction. String children become text nodes and are never parsed as markup.

/**
 * @typedef {Node | string | false | null | undefined} Child
 * @typedef {Record<string, string | number | boolean | null | undefined | ((event: any) => unknown)>} Attributes
 *   A function is a listener for the event of that name; a name that starts with `--` is a CSS variable.
 */

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} node
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function initializeElement(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value === false || value === null || value === undefined) continue;
    if (typeof value === "function") node.addEventListener(name, value);
    else if (name.startsWith("--")) node.style.setProperty(name, String(value));
    else node.setAttribute(name, value === true ? "" : String(value));
  }
  setChildren(node, ...children);
  return node;
}

/**
 * Replaces the children of `node`.
 * @param {Element} node
 * @param {Child[]} children
 */
export function setChildren(node, ...children) {
  node.replaceChildren(...children.flatMap((child) => child || []));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function createHtml(tag, attributes = {}, ...children) {
  return initializeElement(document.createElement(tag), attributes, children);
}

/**
 * @template {keyof SVGElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
export function createSvg(tag, attributes = {}, ...children) {
  return initializeElement(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/** @param {string} name */
export function createIcon(name) {
  return createSvg("svg", { class: "icon" }, createSvg("use", { href: `icons.svg#${name}` }));
}

/**
 * Returns the element of index.html with the given `id`. Throws if there is none of that `type`.
 * @template {HTMLElement} E
 * @param {string} id
 * @param {new () => E} type
 */
export function getElement(id, type) {
  const node = document.getElementById(id);
  if (node instanceof type) return node;
  throw new TypeError(`index.html has no ${type.name} #${id}`);
}

/**
 * Creates a `thead` with one cell for each of `columns`.
 * @param {[label: Child, className?: string, tooltip?: string][]} columns
 */
export function createTableHead(...columns) {
  const cells = columns.map(([label, className, title]) =>
    createHtml("th", { class: className, title }, label),
  );
  return createHtml("thead", {}, createHtml("tr", {}, ...cells));
}
