// Elements and quantities. Text only ever enters the page as text nodes, never as markup.

/** @typedef {{from: number, to: number}} Stretch Nanoseconds from time zero. */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/**
 * @param {string} label
 * @param {() => void} action
 */
function button(label, action) {
  const element = make("button", "", label);
  element.addEventListener("click", action);
  return element;
}

/**
 * @param {string} selector
 * @param {ParentNode} within
 */
function all(selector, within = document) {
  return /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);
}

/**
 * @param {Element} element
 * @param {string} separator
 */
function partsOf(element, separator) {
  return (element.textContent ?? "").split(separator);
}

/**
 * @param {HTMLElement} element
 * @returns {Stretch}
 */
function stretchOf(element) {
  return { from: Number(element.dataset.from), to: Number(element.dataset.to) };
}

/**
 * Three digits and a prefix, as in the tables.
 * @param {number} number
 * @param {string} symbol
 */
function quantity(number, symbol, isBinary = false) {
  const base = isBinary ? 1024 : 1000;
  const lowest = symbol === "s" ? -3 : 0;
  const highest = symbol === "s" || ["%", "C", "rpm", "fps"].includes(symbol) ? 0 : 6;
  const natural = number ? Math.floor(Math.log(Math.abs(number) * 1.0005) / Math.log(base)) : 0;
  const power = Math.max(lowest, Math.min(highest, natural));
  const prefix = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"][power + 3];
  const scaled = number / base ** power;
  const digits = Math.abs(scaled) >= 99.95 || !scaled ? scaled.toFixed(0) : scaled.toPrecision(3);
  return `${digits} ${isBinary && power ? `${prefix.toUpperCase()}i` : prefix}${symbol}`.trim();
}

/** @param {number} ns */
function duration(ns) {
  return quantity(ns / 1e9, "s");
}

/**
 * A time on the axis, with enough digits to tell it from one that is `stepNs` later.
 * @param {number} ns
 * @param {number} stepNs
 */
function moment(ns, stepNs) {
  const decimals = Math.max(0, Math.min(9, Math.ceil(9 - Math.log10(stepNs) - 1e-9)));
  return `${(ns / 1e9).toFixed(decimals)} s`;
}

/**
 * Lets the element be clicked, or reached with Tab and entered.
 * @param {HTMLElement} element
 * @param {() => void} action
 */
function onActivation(element, action) {
  element.tabIndex = 0;
  element.addEventListener("click", action);
  element.addEventListener("keydown", (event) => event.key === "Enter" && action());
}
