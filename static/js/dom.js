// @ts-nocheck
// Build elements. Text only ever enters a page as text nodes, so it cannot become markup.

/** @typedef {Node | string | number | false | null | undefined} Child */

/**
 * @template {Element} E
 * @param {E} element
 * @param {Record<string, any>} attributes `on…` adds a listener; false and null leave an attribute out
 * @param {Child[]} children
 */
function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  return put(element, ...children);
}

/**
 * Replace an element's children.
 * @template {Element} E
 * @param {E} element
 * @param {...Child} children
 */
export function put(element, ...children) {
  element.replaceChildren(...children.filter((child) => child !== false && child != null));
  return element;
}

/** @type {(tag: string, attributes?: Record<string, any>, ...children: Child[]) => HTMLElement} */
export const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes?: Record<string, any>, ...children: Child[]) => SVGElement} */
export const svg = (tag, attributes = {}, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** @type {(id: string) => any} */
export const byId = (id) => document.getElementById(id);

/**
 * Translate a sentence and fill in its `{names}`.
 * @param {string} template
 * @param {Record<string, string | number>} values
 */
export function _(template, values = {}) {
  const language = document.documentElement.lang;
  return django.gettext(template).replace(/\{(\w+)\}/g, (_match, name) => values[name].toLocaleString(language));
}
