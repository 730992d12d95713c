// Shows the view that the address asks for: the findings, the list, or a conversation.

const scrolledTo = new Map();
let shownView = "findings";
let latestRequest = 0;

async function render() {
  const request = ++latestRequest;
  const query = currentQuery();
  const view = query.has("open") ? `reader ${query.get("open")}` : inBrowser() || sheet.active ? "list" : "findings";
  if (query.has("q")) byId("count").textContent = "Searching…";
  const rows = await matching(query);
  const reader = query.has("open") && (await readerView(query, rows));
  if (request !== latestRequest) return;

  scrolledTo.set(shownView, scrollY);
  const focused = document.activeElement.id;
  stopPlaying();
  showLabelling();
  showFilters(query);
  if (view === "list") showList(rows, query);
  fill(byId("reader"), reader);
  byId("findings").hidden = view !== "findings";
  byId("browser").hidden = view === "findings";
  byId("listing").hidden = view !== "list";
  byId("to-conversations").ariaCurrent = view === "findings" ? null : "page";
  if (view !== shownView) arrive(view);
  else byId(focused)?.focus({ preventScroll: true });
  document.querySelector(".cited .who a")?.focus({ preventScroll: true, focusVisible: false });
  document.querySelector(".cited")?.scrollIntoView({ block: "center" });
  shownView = view;
}

let followedLink = false;

/** Going back returns to where the reader was; a link leads to the top of what it names. */
function arrive(view) {
  const fresh = followedLink && !(view === "list" && shownView.startsWith("reader"));
  const section = view === "findings" && fresh && byId(location.hash.slice(1));
  if (section) section.scrollIntoView();
  else scrollTo(0, fresh ? 0 : (scrolledTo.get(view) ?? 0));
  if (view !== "findings") byId(view === "list" ? "listing" : "reader").querySelector("h2").focus({ preventScroll: true });
}

addEventListener("click", ({ target }) => (followedLink = Boolean(target.closest("a, tr"))), true);
addEventListener("hashchange", async () => {
  await render();
  followedLink = false;
});
setUpFilters(render);
setUpLabelling(render);
await render();
