// Shows the view that the address asks for: the findings, the list, or one conversation.

const scrollPositions = new Map();
let shownView = "findings";
let latestRender = 0;

/** The address of the open conversation, without its turn. Null if none is open. */
let shownCall = null;

/** Whether the address changed through a click, and not through the browser's Back or Forward. */
let followedLink = false;

/** "findings", "list", or "reader" followed by a conversation's id. */
function viewFor(query) {
  if (query.has("open")) return `reader ${query.get("open")}`;
  if (isInConversations()) return "list";
  return "findings";
}

async function render() {
  const thisRender = ++latestRender;
  matchLabellingToAddress();
  shownCall = null;
  const query = currentQuery();
  const view = viewFor(query);
  if (query.has("q")) byId("count").textContent = "Searching…";
  const rows = inListOrder(await matchingRows(query), query);
  const reader = query.has("open") && (await readerView(query, rows));
  // Stop if the address changed again while the data was being unpacked.
  if (thisRender !== latestRender) return;

  scrollPositions.set(shownView, scrollY);
  const focusedId = document.activeElement.id;
  stopPlaying();
  showLabelling();
  showFilters(query);
  if (view === "list") showList(rows, query);
  setChildren(byId("reader"), reader);
  byId("findings").hidden = view !== "findings";
  byId("browser").hidden = view === "findings";
  byId("listing").hidden = view !== "list";
  byId("to-conversations").ariaCurrent = view === "findings" ? null : "page";

  if (view === shownView) {
    byId(focusedId)?.focus({ preventScroll: true });
  } else {
    scrollFor(view);
    focusHeading(view);
  }
  citeTurn(query);
  shownView = view;
  shownCall = query.has("open") ? addressWith(NO_TURN) : null;
}

/** Going back returns to where the user was. A link leads to the top of what it names. */
function scrollFor(view) {
  const backToList = view === "list" && shownView.startsWith("reader");
  if (!followedLink || backToList) {
    scrollTo(0, scrollPositions.get(view) ?? 0);
    return;
  }
  const section = view === "findings" && byId(location.hash.slice(1));
  if (section) section.scrollIntoView();
  else scrollTo(0, 0);
}

function focusHeading(view) {
  if (view === "findings") return;
  const container = byId(view === "list" ? "listing" : "reader");
  container.querySelector("h2").focus({ preventScroll: true });
}

addEventListener("click", ({ target }) => (followedLink = Boolean(target.closest("a, tr"))), true);
addEventListener("hashchange", async () => {
  // Drawing the call again would stop its audio, and close what the user has opened.
  if (addressWith(NO_TURN) === shownCall) citeTurn(currentQuery());
  else await render();
  followedLink = false;
});
// A second click on a turn's link changes no address, but should still lead to the turn.
byId("reader").addEventListener("click", ({ target }) => {
  if (target.closest(".turn-link")?.href === location.href) citeTurn(currentQuery());
});
byId("section-links").addEventListener("click", ({ currentTarget }) => currentTarget.togglePopover(false));
setUpTableSorting();
setUpFilters(render);
setUpLabelling();
await render();
