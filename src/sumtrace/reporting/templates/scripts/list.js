// The list of documents, in the chosen order, each with its first examples.

const ROWS_AT_A_TIME = 30;
const QUOTED = 2; // examples shown under a document's id
const signed = (shift) => (shift === null ? "" : `${shift < 0 ? "" : "+"}${(100 * shift).toFixed(1)}%`);
const byShift = (label, size) => ({
  label,
  size: ({ shift }) => (shift === null ? -Infinity : size(shift)),
  figure: ({ shift }) => signed(shift),
});
const byCount = (label, key) => ({
  label,
  size: (standing) => standing.count(key ?? choices.filter),
  figure: (standing) => String(standing.count(key ?? choices.filter)),
});
const sorts = new Map([
  ["examples", byCount("Most examples")],
  ["shift", byShift(`Largest ${index.measure}`, Math.abs)],
  ["earlier", byShift(`Lowest ${index.measure}`, (shift) => -shift)],
  ["later", byShift(`Highest ${index.measure}`, (shift) => shift)],
  ...[["missed", "Most key points missed"], ["unsupported", "Most with no source"]]
    .filter(([key]) => filters.has(key))
    .map(([key, label]) => [key, byCount(label, key)]),
  ["file", { ...byShift("As in the file"), size: () => 0 }],
]);
const someUnread = entries.some(({ read }) => !read);
let listed = [];
let listedFor = "";

/** Lists the documents for the present choices, unless they are listed already. */
function listDocuments() {
  const { system, filter, group, sort, search } = choices;
  const wanted = JSON.stringify([system, filter, group, sort, search]);
  if (wanted === listedFor) return;
  listedFor = wanted;
  const own = entries.map((entry) => ({ entry, standing: standingOf(entry, system) })).filter((row) => row.standing);
  listed = own.filter(({ entry, standing }) =>
    (!filter || standing.count(filter))
    && (!group || entry.groups.includes(index.groups.indexOf(group)))
    && (!search.trim() || matchIn(entry, search, system)));
  for (const row of listed) row.size = sorts.get(sort).size(row.standing);
  listed.sort((a, b) => (filter && b.entry.read - a.entry.read) || (a.size === b.size ? 0 : b.size - a.size));
  $("count").textContent = countInWords(own.length);
  $("read").textContent = index.saysRead && listed.length ? readInWords() : "";
  $("documents").replaceChildren();
  $("documents").scrollTop = 0;
  extendList();
}

function countInWords(all) {
  const { filter, group, search } = choices;
  const documents = `${filter || group || search ? `${grouped(listed.length)} of ` : ""}${counted(all, "document")}`;
  const unit = filters.get(filter)?.unit;
  if (!unit || unit === "document") return documents;
  return `${counted(listed.reduce((sum, row) => sum + row.standing.count(filter), 0), unit)} in ${documents}`;
}

function readInWords() {
  const read = listed.filter(({ entry }) => entry.read).length;
  if (!read) return "No document was read for meaning: these go by their words alone.";
  return read === listed.length ? "All were read for meaning." : `${grouped(read)} were read for meaning, and are marked.`;
}

function extendList() {
  const from = $("documents").children.length;
  $("documents").append(...listed.slice(from, from + ROWS_AT_A_TIME).map(listRow));
}

function listRow({ entry, standing }) {
  const { system, filter, sort, search } = choices;
  const match = search.trim() && matchIn(entry, search, system);
  const found = match ? [match] : filter ? examplesOf(entry, system, filter) : [];
  const quotes = found.filter(({ text }) => text && text !== entry.id).slice(0, QUOTED);
  const row = element(
    "button",
    { className: "stop", tabIndex: -1, onclick: () => go({ doc: entry.id }) },
    element("span", {}, element("bdi", {}, entry.id), entry.read && someUnread && element("span", { className: "tag" }, "read")),
    element("span", { className: "figure" }, sorts.get(sort).figure(standing)),
  );
  const opening = quotes.length ? "" : firstWords(unpacked(entry).source);
  row.append(...quotes.map(quotation), opening && element("small", { className: "opening", dir: "auto" }, opening));
  return row;
}

/** A sentence for the list, begun near its match so that the match shows. */
function quotation({ text }) {
  const start = (matchMarks(text, choices.search)[0]?.start ?? 0) - 20;
  const shown = start > 0 ? `…${Array.from(text).slice(start).join("")}` : text;
  return paint(element("small", { dir: "auto" }), shown, matchMarks(shown, choices.search));
}

function markCurrent(entry) {
  const at = listed.findIndex((row) => row.entry === entry);
  while ($("documents").children.length <= at) extendList();
  const rows = [...$("documents").children];
  rows.forEach((row, number) => (row.ariaCurrent = number === at));
  makeTabStop($("documents"), rows[Math.max(at, 0)]);
  reveal(rows[at]);
}

arrowKeys($("documents"));
$("documents").addEventListener("scroll", ({ target: rows }) => {
  if (rows.scrollTop + 2 * rows.clientHeight > rows.scrollHeight) extendList();
});
