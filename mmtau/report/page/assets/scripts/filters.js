// Which conversations a query stands for, and the controls that change it.

const SELECTS = { condition: "Condition", intent: "Intent", outcome: "Outcome", cause: "Cause", has: "With" };
const UNBIASED = ["q", "condition", "intent", "persona", "faults"];
const VALUE_NAMES = { "outcome=lost": "failed in voice only", "has=unlistenable": "unlistenable reply" };

/** Filters that give away an outcome or a label carry a class that hides them while labelling. */
const biasClass = (key) => (UNBIASED.includes(key) ? "" : "judged");

async function matching(query) {
  let rows = index.rows;
  for (const [key, value] of filtersOf(query)) {
    if (key === "q") {
      const words = await allWords();
      const terms = [...value.toLowerCase().matchAll(/"([^"]+)"|(\S+)/g)].map((m) => m[1] ?? m[2]);
      rows = rows.filter((row) => terms.every((term) => words.get(row.id).includes(term)));
    } else if (key === "condition") {
      rows = rows.filter((row) => String(row.condition) === value);
    } else if (key === "metric") {
      rows = worstFirst(rows.filter((row) => Object.hasOwn(row.counts, value)), value);
    } else {
      rows = rows.filter((row) => row.tags.includes(`${key}=${value}`));
    }
  }
  return rows;
}

function worstFirst(rows, metric) {
  const sign = index.metrics[metric]?.better === "high" ? 1 : -1;
  const score = ({ counts: { [metric]: [hits, total] } }) => (sign * hits) / total;
  return rows.toSorted((a, b) => score(a) - score(b));
}

function choicesOf(key, tags) {
  if (key === "condition") return index.conditions.map(({ name }, place) => [String(place), name]);
  const values = tags.filter((tag) => tag.startsWith(`${key}=`)).map((tag) => tag.slice(key.length + 1));
  return values.map((value) => [value, VALUE_NAMES[`${key}=${value}`] ?? spaced(value)]);
}

function setUpFilters(onChange) {
  const form = byId("filters");
  const tags = [...new Set(index.rows.flatMap((row) => row.tags))].sort();
  for (const [key, title] of Object.entries(SELECTS)) {
    const choices = choicesOf(key, tags);
    if (choices.length < (UNBIASED.includes(key) ? 2 : 1)) continue;
    const options = [["", "any"], ...choices].map(([value, name]) => el("option", { value }, name));
    form.append(el(`label.${biasClass(key)}`, {}, title, el("select", { name: key }, options)));
  }
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", ({ target }) => {
    history.replaceState(null, "", addressWith({ [target.name]: target.value }));
    onChange();
  });
}

/** A filter that no control can show appears as a chip that removes it. */
function showFilters(query) {
  const controls = [...byId("filters").elements];
  for (const control of controls) {
    const value = query.get(control.name) ?? "";
    if (control.value !== value) control.value = value;
  }
  const filters = filtersOf(query);
  const unseen = filters.filter(([key, value]) => !controls.some((c) => c.name === key && c.value === value));
  const chips = unseen.map(([key, value]) => {
    const text = key === "metric" ? `counted in ${index.metrics[value]?.short ?? value}` : `${key}: ${spaced(value)}`;
    const link = { href: addressWith({ [key]: "" }), "aria-label": `Remove the filter ${text}` };
    return el(`a.chip.${biasClass(key)}`, link, `${text} ×`);
  });
  fill(byId("chips"), chips, filters.length > 0 && el("a", { href: BROWSER }, "Clear filters"));
}
