// Finds the conversations that match the address's filters, and shows the controls that set them.

/** The filters that have a drop-down menu, with its title. */
const MENUS = {
  condition: "Condition",
  speaker_group: "Speakers",
  intent: "Intent",
  tag: "Tag",
  outcome: "Outcome",
  cause: "Cause",
  broke: "Broke",
  has: "With",
};

/** The filters that give away no outcome or label. The others are hidden while labelling. */
const NEUTRAL_FILTERS = ["q", "condition", "speaker_group", "intent", "tag", "faults", ...index.factors];

const OPTION_NAMES = { "outcome=lost": "failed in voice only", "has=unlistenable": "unlistenable reply" };

const filterClass = (key) => (NEUTRAL_FILTERS.includes(key) ? "" : "judged");

/** The rows of the conversations that pass all of the query's filters. */
async function matchingRows(query) {
  let rows = index.rows;
  for (const [key, value] of filtersOf(query)) {
    if (key === "q") {
      const texts = await searchTexts();
      const terms = searchTerms(value);
      rows = rows.filter((row) => terms.every((term) => texts.get(row.id).includes(term)));
    } else if (key === "condition") {
      rows = rows.filter((row) => value.split(",").includes(String(row.condition)));
    } else if (key === "metric") {
      rows = worstFirst(rows.filter((row) => Object.hasOwn(row.counts, value)), value);
    } else {
      rows = rows.filter((row) => row.tags.includes(`${key}=${value}`));
    }
  }
  return rows;
}

/** Splits a search into "quoted phrases" and single words. Stray quotes around a word are dropped. */
function searchTerms(search) {
  const matches = [...searchable(search).matchAll(/"([^"]+)"|(\S+)/g)];
  return matches.map(([, phrase, word]) => phrase ?? word.replace(/^['"]+|['"]+$/g, ""));
}

function worstFirst(rows, metric) {
  const sign = index.metrics[metric]?.better === "high" ? 1 : -1;
  const score = (row) => {
    const [hits, total] = row.counts[metric];
    return (sign * hits) / total;
  };
  return rows.toSorted((a, b) => score(a) - score(b));
}

/** A menu's options, as [value, name] pairs. */
function menuOptions(key, tags) {
  if (key === "condition") return index.conditions.map(({ name }, position) => [String(position), name]);
  if (key === "cause") return Object.entries(index.causes);
  const prefix = `${key}=`;
  const values = tags.filter((tag) => tag.startsWith(prefix)).map((tag) => tag.slice(prefix.length));
  return values.map((value) => [value, OPTION_NAMES[prefix + value] ?? spaced(value)]);
}

/** Adds the menus to the form. `onChange` is called after a control has changed the address. */
function setUpFilters(onChange) {
  const form = byId("filters");
  const tags = [...new Set(index.rows.flatMap((row) => row.tags))].sort();
  for (const [key, title] of Object.entries(MENUS)) {
    const choices = menuOptions(key, tags);
    // Every conversation has a condition and an intent, so a single choice would filter nothing.
    const fewestChoices = NEUTRAL_FILTERS.includes(key) && key !== "tag" ? 2 : 1;
    if (choices.length < fewestChoices) continue;
    const options = [["", "any"], ...choices].map(([value, name]) => el("option", { value }, name));
    form.append(el(`label.${filterClass(key)}`, {}, title, el("select", { name: key }, options)));
  }
  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", ({ target }) => {
    history.replaceState(null, "", addressWith({ [target.name]: target.value }));
    onChange();
  });
}

/** Sets the controls from the query. A filter that no control can show appears as a chip. */
function showFilters(query) {
  const controls = [...byId("filters").elements];
  for (const control of controls) {
    const value = query.get(control.name) ?? "";
    if (control.value !== value) control.value = value;
  }
  const hasControl = ([key, value]) => controls.some((control) => control.name === key && control.value === value);
  const filters = filtersOf(query);
  const chips = filters.filter((filter) => !hasControl(filter)).map(filterChip);
  const clearAll = filters.length > 0 && el("a", { href: LIST_ADDRESS }, "Clear filters");
  setChildren(byId("chips"), chips, clearAll);
}

/** A link that names a filter, and removes it. */
function filterChip([key, value]) {
  let text = `${key}: ${spaced(value)}`;
  if (key === "metric") text = `counted in ${index.metrics[value]?.short ?? value}`;
  if (key === "condition") text = value.split(",").map((position) => index.conditions[position]?.name).join(" + ");
  const link = { href: addressWith({ [key]: "" }), "aria-label": `Remove the filter ${text}` };
  return el(`a.chip.${filterClass(key)}`, link, `${text} ×`);
}
