// Builds the page's elements. Strings only ever become text nodes, so nothing in a run can be markup.

const byId = (id) => document.getElementById(id);

/** Flattens nested lists, and drops false, null, undefined and "". This allows `test && child`. */
const compact = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** Makes an element. `tag` may carry classes, as in "p.note". Attributes named "on…" are listeners. */
function el(tag, attributes, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes.filter(Boolean));
  for (const [key, value] of Object.entries(attributes ?? {})) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (value !== undefined && value !== null) element.setAttribute(key, value);
  }
  element.append(...compact(children));
  return element;
}

function setChildren(element, ...children) {
  element.replaceChildren(...compact(children));
}

/** One of mmtau's own sentences, with what is between backticks shown as code. */
function withCode(sentence) {
  return sentence.split(/`([^`]+)`/).map((piece, position) => (position % 2 ? el("code", {}, piece) : piece));
}

/** "wrong_decision" becomes "wrong decision". */
const spaced = (identifier) => String(identifier).replaceAll("_", " ");

/** Formats a count with its noun, such as "1 turn" or "1,200 turns". */
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

const OUTCOME_SIGNS = { passed: "✓", failed: "✕", unscored: "–", ungraded: "–" };

function outcomeBadge({ outcome }) {
  return el(`span.outcome.${outcome}`, {}, `${OUTCOME_SIGNS[outcome]} ${outcome}`);
}
