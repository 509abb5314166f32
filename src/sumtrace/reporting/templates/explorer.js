"use strict";
// Users' text reaches the page through textContent alone, so it is never read as markup.
(() => {
  const PAGE = 60; // documents added to the list at a time
  const LINKS = 6; // sources named under a sentence
  const $ = (id) => document.getElementById(id);
  const stored = document.querySelectorAll("script.document");
  const entries = JSON.parse($("index").textContent).map(({ id, systems }, number) => ({
    id,
    number,
    systems: systems.map(([name, shift, unsupported]) => ({ name, shift, unsupported })),
  }));
  const framed = location.protocol === "about:"; // in a notebook, where the page has no address
  const browsing = $("explorer").classList.contains("browsing");
  const shown = { entry: null, system: 0, held: null };
  let listed = [];

  const body = (entry) => (entry.body ??= JSON.parse(stored[entry.number].textContent));
  const folded = (text) => text.normalize("NFKC").toLowerCase();
  const query = () => folded($("search").value.trim());
  const signed = (value) => (value < 0 ? "" : "+") + value.toFixed(3);

  function element(tag, text = "", className = "") {
    return Object.assign(document.createElement(tag), { textContent: text, className });
  }

  function fill(parent, children) {
    const fragment = new DocumentFragment(); // a source can have more sentences than a call takes
    for (const child of children) fragment.append(child);
    parent.replaceChildren(fragment);
  }

  // The list of documents

  /** The system that gives a document its place in the chosen order, and its figure. */
  function standing(entry) {
    const order = $("sort").value;
    const figure = (system) => (order === "unsupported" ? system.unsupported : system.shift);
    const size = (system) => (figure(system) === null ? -1 : Math.abs(figure(system)));
    const among = entry.systems.filter((s) => !order.startsWith("of:") || order === `of:${s.name}`);
    if (!among.length) return { size: -1, label: "" };
    const system = among.reduce((best, next) => (size(next) > size(best) ? next : best));
    const value = figure(system);
    const label = value === null ? "" : order === "unsupported" ? String(value) : signed(value);
    return { size: size(system), label, name: order === "file" ? undefined : system.name };
  }

  function matches(entry, wanted) {
    const { source, summaries } = body(entry);
    entry.text ??= folded([entry.id, ...source, ...summaries.flatMap((s) => s.texts)].join(" "));
    return entry.text.includes(wanted);
  }

  function list() {
    const wanted = query();
    listed = entries.filter((entry) => !wanted || matches(entry, wanted));
    for (const entry of listed) entry.standing = standing(entry);
    if ($("sort").value !== "file") listed.sort((a, b) => b.standing.size - a.standing.size);
    const [some, all] = [listed, entries].map(({ length }) => length.toLocaleString("en"));
    $("count").textContent = `${wanted ? `${some} of ` : ""}${all} document${all === "1" ? "" : "s"}`;
    $("documents").replaceChildren();
    $("documents").scrollTop = 0;
    extend();
  }

  function extend() {
    const from = $("documents").children.length;
    for (const entry of listed.slice(from, from + PAGE)) {
      const button = element("button");
      button.append(element("bdi", entry.id), element("span", entry.standing.label));
      button.title = entry.id;
      button.tabIndex = $("documents").children.length ? -1 : 0;
      button.ariaCurrent = entry === shown.entry;
      button.onclick = () => choose(entry, entry.standing.name);
      $("documents").append(button);
    }
  }

  // One document

  function choose(entry, name) {
    show(entry, name);
    if (!framed) history.replaceState(null, "", $("link").hash);
  }

  function show(entry, name = shown.entry?.systems[shown.system]?.name) {
    const { source, places, parts, summaries } = body(entry);
    const system = Math.max(0, entry.systems.findIndex((each) => each.name === name));
    const none = { texts: [], sources: [], position: null, note: "No summary could be used." };
    const summary = summaries[system] ?? none;
    if (entry !== shown.entry) $("source").scrollTop = 0;
    Object.assign(shown, { entry, system, summary, held: null });
    name = entry.systems[system]?.name ?? "";

    $("title").textContent = entry.id;
    const link = new URLSearchParams({ doc: entry.id, system: name });
    $("link").setAttribute("href", `#${link}`);
    [...$("documents").children].forEach((row, at) => (row.ariaCurrent = listed[at] === entry));
    fill($("strips"), entry.systems.map((each, at) => strip(each, at, body(entry))));

    const position = summary.position === null ? "" : ` · position ${summary.position.toFixed(3)}`;
    $("summary-title").replaceChildren(element("bdi", browsing ? name : "Summary"), position);
    $("summary-note").textContent = summary.note;
    fill($("summary"), summary.texts.map((text, at) => {
      const links = summary.sources[at].map((to, k) => `${to} (score ${summary.scores[at][k].toFixed(2)})`);
      if (links.length > LINKS) links.splice(LINKS, Infinity, `and ${links.length - LINKS} more`);
      const item = sentence(text, at);
      item.append(element("small", links.length ? `from ${links.join(", ")}` : "No source found"));
      item.classList.toggle("unsupported", !links.length);
      return item;
    }));
    const used = new Set(summary.sources.flat());
    fill($("source"), source.map((text, at) => {
      const item = sentence(text, at);
      item.prepend(element("small", at));
      if (places[at]) item.append(element("small", places[at]));
      item.classList.toggle("used", used.has(at));
      item.classList.toggle("part", parts.includes(at));
      return item;
    }));
    reveal($("source").querySelector(".found") ?? $("source").querySelector(".used"));
  }

  function sentence(text, at) {
    const item = element("li");
    const wanted = query();
    item.append(Object.assign(element("span", text, "text"), { dir: "auto" }));
    item.dataset.at = at;
    item.tabIndex = at ? -1 : 0;
    item.classList.toggle("found", wanted !== "" && folded(text).includes(wanted));
    return item;
  }

  function strip({ name, shift }, at, { source, parts, summaries }) {
    const track = element("span", "", "track");
    const percent = (sentences) => `${(100 * sentences) / source.length}%`;
    const weights = new Map();
    for (const group of summaries[at].sources) {
      for (const index of group) weights.set(index, (weights.get(index) ?? 0) + 1 / group.length);
    }
    for (const [index, weight] of weights) {
      const mark = track.appendChild(element("i"));
      mark.dataset.at = index;
      Object.assign(mark.style, { left: percent(index), width: percent(1), opacity: 0.25 + weight });
    }
    for (const start of parts) track.appendChild(element("b")).style.left = percent(start);
    const button = element("button", "", "strip");
    const figure = element("span", shift === null ? "" : signed(shift), "figure");
    button.append(element("bdi", name), track, figure);
    button.title = name;
    button.ariaPressed = at === shown.system;
    button.onclick = () => {
      choose(shown.entry, name);
      $("strips").children[at].focus();
    };
    return button;
  }

  // Linking

  function light(item) {
    for (const lit of $("explorer").querySelectorAll(".lit")) lit.classList.remove("lit");
    if (!item) return [];
    const at = Number(item.dataset.at);
    const { sources } = shown.summary;
    const fromSummary = item.parentNode === $("summary");
    const sourcesLit = fromSummary ? sources[at] : [at];
    const partners = fromSummary
      ? sourcesLit.map((index) => $("source").children[index])
      : [...$("summary").children].filter((_, index) => sources[index].includes(at));
    const indices = new Set(sourcesLit.map(String));
    const marks = [...$("strips").querySelectorAll("i")].filter((i) => indices.has(i.dataset.at));
    for (const each of [item, ...partners, ...marks]) each.classList.add("lit");
    return partners;
  }

  /** Scrolls the item's own pane, and never the page under the pointer. */
  function reveal(item) {
    if (!item) return;
    const pane = item.parentNode;
    const top = item.offsetTop - pane.scrollTop;
    if (top < 0 || top + item.offsetHeight > pane.clientHeight) pane.scrollTop = item.offsetTop - 24;
  }

  /** A list is one stop for Tab, and the arrow keys move within it. */
  function arrows(parent) {
    parent.addEventListener("keydown", (event) => {
      const { previousElementSibling: ArrowUp, nextElementSibling: ArrowDown } = event.target;
      const moves = { ArrowUp, ArrowDown, Home: parent.firstChild, End: parent.lastChild };
      if (!(event.key in moves) || event.target === parent) return;
      event.preventDefault();
      moves[event.key]?.focus();
    });
    parent.addEventListener("focusin", ({ target }) => {
      for (const stop of parent.querySelectorAll('[tabindex="0"]')) stop.tabIndex = -1;
      target.tabIndex = 0;
    });
  }

  for (const pane of [$("summary"), $("source")]) {
    const point = ({ target }) => reveal(light(target.closest("li"))[0]);
    const hold = (item) => light((shown.held = shown.held === item ? null : item));
    pane.addEventListener("mouseover", (event) => shown.held || point(event));
    pane.addEventListener("focusin", point);
    for (const type of ["mouseleave", "focusout"]) pane.addEventListener(type, () => light(shown.held));
    pane.addEventListener("click", ({ target }) => hold(target.closest("li")));
    pane.addEventListener("keydown", ({ key, target }) => {
      if (key === "Enter" || key === "Escape") hold(key === "Enter" ? target : null);
    });
    arrows(pane);
  }

  function follow() {
    const link = new URLSearchParams(location.hash.slice(1));
    if (!link.has("doc")) return false;
    const entry = entries.find(({ id }) => id === link.get("doc"));
    if (entry) show(entry, link.get("system"));
    else $("count").textContent = `This report does not hold the document ${link.get("doc")}.`;
    $("explorer").scrollIntoView();
    return Boolean(entry);
  }

  function relist() {
    list();
    if (listed.length) show(listed[0], listed[0].standing.name);
  }

  arrows($("documents"));
  $("documents").addEventListener("scroll", ({ target: rows }) => {
    if (rows.scrollTop + 2 * rows.clientHeight > rows.scrollHeight) extend();
  });
  $("search").addEventListener("input", relist);
  $("sort").addEventListener("change", relist);
  addEventListener("hashchange", follow);
  const compared = entries.flatMap((entry) => entry.systems.filter(({ shift }) => shift !== null));
  for (const name of new Set(compared.map((system) => system.name))) {
    $("sort").add(new Option(`Largest shift of ${name}`, `of:${name}`));
  }
  $("explorer").classList.toggle("framed", framed);
  list();
  if (!follow() && listed.length) show(listed[0], listed[0].standing.name);
})();
