// Reads and builds the page's address (the URL after "#"). The address alone decides what is shown,
// so every view can be linked to.
// An example: #conversations?outcome=failed&open=ID&turn=5

const LIST_ADDRESS = "#conversations";

/** The keys that say which conversations are open, at which turn, and the list's order. All others are filters. */
const VIEW_KEYS = ["open", "turn", "beside", "beside_turn", "sort"];

/** The changes to an address that remove its turn. */
const NO_TURN = { turn: "", beside_turn: "" };

const isInConversations = () => location.hash.split("?")[0] === LIST_ADDRESS;

function currentQuery() {
  return new URLSearchParams(isInConversations() ? location.hash.slice(LIST_ADDRESS.length) : "");
}

/** The present address with these changes. An empty value removes its key. */
function addressWith(changes) {
  const query = currentQuery();
  for (const [key, value] of Object.entries(changes)) {
    if (value === "") query.delete(key);
    else query.set(key, value);
  }
  return String(query) ? `${LIST_ADDRESS}?${query}` : LIST_ADDRESS;
}

/** The address that opens a conversation, and keeps the filters. An empty id gives the list. */
const addressOf = (id) => addressWith({ open: id, beside: "", ...NO_TURN });

/** The query's filters, as [key, value] pairs. */
const filtersOf = (query) => [...query].filter(([key]) => !VIEW_KEYS.includes(key));
