// Reads and builds the page's address (the URL after "#"). The address alone decides what is shown,
// so every view can be linked to.
// An example: #conversations?outcome=failed&open=ID&turn=5

const LIST_ADDRESS = "#conversations";

/** The keys that say which conversation is open, and how. All other keys are filters. */
const READER_KEYS = ["open", "turn", "beside"];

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
const addressOf = (id) => addressWith({ open: id, turn: "", beside: "" });

/** The query's filters, as [key, value] pairs. */
const filtersOf = (query) => [...query].filter(([key]) => !READER_KEYS.includes(key));
