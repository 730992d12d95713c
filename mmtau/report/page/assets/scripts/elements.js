// Builds elements. Strings only ever become text nodes, so nothing in a run can be markup.

const byId = (id) => document.getElementById(id);

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** `tag` may carry classes, as in "p.note". Attributes that start with "on" are listeners. */
function el(tag, attributes, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  element.classList.add(...classes.filter(Boolean));
  for (const [key, value] of Object.entries(attributes ?? {})) {
    if (key.startsWith("on")) element.addEventListener(key.slice(2), value);
    else if (value !== undefined && value !== null) element.setAttribute(key, value);
  }
  element.append(...present(children));
  return element;
}

function fill(element, ...children) {
  element.replaceChildren(...present(children));
}

const spaced = (identifier) => String(identifier).replaceAll("_", " ");

const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

const SIGNS = { passed: "✓", failed: "✕", unscored: "–", ungraded: "–" };

const outcomeOf = (row) => el(`span.outcome.${row.outcome}`, {}, `${SIGNS[row.outcome]} ${row.outcome}`);
