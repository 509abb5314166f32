// The explorer's controls, and the document that they choose.

let viewedFor = "";

/** Drops the choices that this report cannot show, says which, and fills in those left open. */
function resolveChoices() {
  const known = {
    doc: ["document", (id) => entries.some((entry) => entry.id === id)],
    system: ["system", (name) => index.systems.includes(name)],
    versus: ["system", (name) => index.systems.includes(name)],
    filter: ["filter", (key) => filters.has(key)],
    group: ["group", (name) => index.groups.includes(name)],
    sort: ["order", (key) => sorts.has(key)],
    at: ["part", $],
  };
  const missing = Object.entries(known).filter(([name, [, exists]]) => choices[name] && !exists(choices[name]));
  const lacks = missing.map(([name, [noun]]) => `the ${noun} “${choices[name]}”`).join(" or ");
  $("missing").textContent = lacks && `This report does not hold ${lacks}, so it shows something else.`;
  for (const [name] of missing) choices[name] = "";
  choices.system ||= index.systems[0];
  if (choices.versus === choices.system) choices.versus = "";
  if (choices.sort === "examples" && !choices.filter) choices.sort = "";
  choices.sort ||= choices.filter ? "examples" : "shift";
}

function drawExplorer() {
  resolveChoices();
  listDocuments();
  const entry = entries.find(({ id }) => id === choices.doc) ?? listed[0]?.entry;
  choices.doc = entry?.id ?? "";
  for (const name of ["system", "versus", "filter", "group", "sort", "search"]) {
    if ($(name).value !== choices[name]) $(name).value = choices[name];
  }
  $("sort").querySelector('[value="examples"]').disabled = !choices.filter;
  for (const option of $("versus").options) option.disabled = option.value === choices.system;
  $("viewer").hidden = !entry;
  $("nothing").hidden = Boolean(entry);
  $("link").setAttribute("href", addressOf({ ...choices, at: "", item: "" }));
  const wanted = JSON.stringify(["doc", "system", "versus", "filter", "search"].map((name) => choices[name]));
  if (entry && wanted !== viewedFor) drawDocument(entry);
  viewedFor = wanted;
  markCurrent(entry);
}

function drawDocument(entry) {
  const { system, filter, search } = choices;
  const opened = unpacked(entry);
  // A match in another system's summary brings that summary alongside.
  const matched = search.trim() ? matchIn(entry, search, system)?.system : "";
  const systems = [...new Set([system, matched === system ? "" : matched, choices.versus])].filter(Boolean).slice(0, 2);
  const sourcesOf = (name) => opened.summaries.get(name)?.sentences.flatMap(({ sources }) => sources) ?? [];
  const found = search ? opened.source.flatMap(({ text }, at) => (holds(text, search) ? [at] : [])) : [];
  const used = systems.flatMap(sourcesOf);
  forgetLight();
  $("title").textContent = entry.id;
  $("groups").textContent = entry.groups.map((number) => index.groups[number]).join(" · ");
  drawStrips(entry);
  drawSummaries(systems, opened);
  drawSource(opened.source, new Set(used), new Set([...used, ...found, ...opened.points.flatMap((p) => p.sources)]));
  for (const pane of $("panes").querySelectorAll(".pane")) pane.scrollTop = 0;
  reveal($("source").querySelector(".used"));
  const [example] = filter ? examplesOf(entry, system, filter) : [];
  if (example) {
    const item = $(example.kind === "point" ? "points" : "summary").querySelectorAll(`.${example.kind}`)[example.at];
    light(item, true);
    reveal(item);
  }
  for (const pane of [$("summaries"), $("source")]) reveal(pane.querySelector(".match")?.closest("li"));
}

function startControls() {
  const offer = (id, pairs) => $(id).append(...pairs.map(([value, label]) => new Option(label, value)));
  for (const id of ["system", "versus"]) offer(id, index.systems.map((name) => [name, name]));
  offer("group", index.groups.map((name) => [name, name]));
  offer("sort", [...sorts].map(([key, { label }]) => [key, label]));
  const menus = new Map();
  for (const [key, { menu, label }] of filters) {
    if (!menus.has(menu)) menus.set(menu, $("filter").appendChild(element("optgroup", { label: menu })));
    menus.get(menu).append(new Option(label, key));
  }
  $("versus").parentElement.hidden = index.systems.length < 2;
  $("group").parentElement.hidden = !index.groups.length;
  $("link").hidden = framed;

  const listens = (id, more) => $(id).addEventListener("change", () => go({ [id]: $(id).value, ...more() }));
  listens("versus", () => ({}));
  listens("system", () => (choices.filter ? { doc: "" } : {}));
  listens("filter", () => ({ doc: "", sort: "" }));
  for (const id of ["group", "sort"]) listens(id, () => ({ doc: "" }));
  $("search").addEventListener("input", () => go({ search: $("search").value, doc: "" }, Boolean(choices.search)));
}

startControls();
onChoices.push(drawExplorer);
