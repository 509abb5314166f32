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
  choices.versus ||= index.beside?.[choices.system] ?? "";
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
  if (!entry) $("nothing").textContent = whyNothing();
  $("link").setAttribute("href", addressOf({ ...choices, at: "", item: "" }));
  const wanted = JSON.stringify(["doc", "system", "versus", "filter", "search", "show"].map((name) => choices[name]));
  if (entry && wanted !== viewedFor) drawDocument(entry);
  viewedFor = wanted;
  markCurrent(entry);
}

/** Tells a search that finds no section from one that finds none left out. */
function whyNothing() {
  const { filter, group, search } = choices;
  const isParty = filter === "speaker" || filter === "section";
  if (isParty && !entries.some((entry) => unpacked(entry).source.some((sentence) => sentence[filter]))) {
    return `No ${filter}s were found in these documents, so there is nothing to check.`;
  }
  return isParty && !group && !search ? `No ${filter} was left out.` : "No document here fits these choices.";
}

/** What the address asks to see in a document, as {kind, at}: one thing, or a filter's first. */
function askedFor(entry) {
  const { system, filter, show } = choices;
  const [named, number] = show.split("-");
  const [kind, at] = (named === "quote" ? unpacked(entry).summaries.get(system)?.quoted[number] : [named, Number(number)]) ?? [];
  if (["sentence", "point", "source"].includes(kind) && Number.isInteger(at)) return { kind, at };
  return filter ? examplesOf(entry, system, filter)[0] : undefined;
}

function showExample({ kind, at }) {
  const dropped = kind === "source" && $("points").querySelector(`.omission[data-at="${at}"]`);
  const item = dropped || (kind === "source" ? sourceItems[at] : $("panes").querySelector(`:is(#summary, #points) .${kind}[data-at="${at}"]`));
  if (!item) return;
  if (kind === "source") revealSource(at);
  (choices.show ? hold : light)(item, true);
  reveal(item);
}

function drawDocument(entry) {
  const { system, search } = choices;
  const opened = unpacked(entry);
  // A match in another system's summary brings that summary alongside.
  const matched = search.trim() ? matchIn(entry, search, system)?.system : "";
  const systems = [...new Set([system, matched === system ? "" : matched, choices.versus])].filter(Boolean).slice(0, 2);
  const sourcesOf = (name) => opened.summaries.get(name)?.sentences.flatMap(({ sources }) => sources) ?? [];
  const found = search ? opened.source.flatMap(({ text }, at) => (holds(text, search) ? [at] : [])) : [];
  const used = systems.flatMap(sourcesOf);
  const own = systems.flatMap((name) => opened.summaries.get(name) ?? []);
  const marked = own.flatMap(({ sentences }) => sentences.flatMap(({ against }) => against ?? []));
  forgetLight();
  const read = index.saysRead ? [entry.read ? "Read for meaning" : "Not read for meaning"] : [];
  $("title").textContent = entry.id;
  $("groups").textContent = [...read, ...entry.groups.map((number) => index.groups[number])].join(" · ");
  drawStrips(entry);
  drawSummaries(systems, opened);
  drawPoints(systems, opened);
  drawSource(opened.source, new Set(used), new Set([...used, ...found, ...marked]));
  for (const at of marked) sourceItems[at].classList.add("marked");
  for (const pane of $("panes").querySelectorAll(".pane")) pane.scrollTop = 0;
  reveal($("source").querySelector(".used"));
  const example = askedFor(entry);
  if (example) showExample(example);
  for (const pane of $("panes").querySelectorAll(".pane")) reveal(pane.querySelector(".match")?.closest("li"));
  const matches = $("panes").querySelectorAll("li:has(.match)").length;
  $("found").textContent = search.trim() && `Found in ${counted(matches, "sentence")}`;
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
  $("filter").parentElement.hidden = !filters.size;
  $("link").hidden = framed;
  $("link").addEventListener("click", (event) => {
    event.preventDefault();
    go({ show: choices.show }, true);
    copy($("link").href, $("link"), "It is in the address bar");
  });

  const listens = (id, more) => $(id).addEventListener("change", () => go({ [id]: $(id).value, ...more() }));
  listens("versus", () => ({}));
  listens("system", () => ({ ...(choices.filter && { doc: "" }), ...(index.beside?.[choices.system] && { versus: "" }) }));
  listens("filter", () => ({ doc: "", sort: "" }));
  for (const id of ["group", "sort"]) listens(id, () => ({ doc: "" }));
  $("search").addEventListener("input", () => go({ search: $("search").value, doc: "" }, Boolean(choices.search)));
}

startControls();
onChoices.push(drawExplorer);
