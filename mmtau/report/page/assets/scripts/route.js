// All that the browser shows follows from the address, so that every view has a link.

const BROWSER = "#conversations";
const READING = ["open", "turn", "beside"];

const inBrowser = () => location.hash.split("?")[0] === BROWSER;

const currentQuery = () => new URLSearchParams(inBrowser() ? location.hash.slice(BROWSER.length) : "");

/** The present address with these changes. An empty value removes its key. */
function addressWith(changes) {
  const query = currentQuery();
  for (const [key, value] of Object.entries(changes)) {
    if (value === "") query.delete(key);
    else query.set(key, value);
  }
  return String(query) ? `${BROWSER}?${query}` : BROWSER;
}

const addressOf = (id) => addressWith({ open: id, turn: "", beside: "" });

const filtersOf = (query) => [...query].filter(([key]) => !READING.includes(key));
