// What the summaries should say: the key points, and the source's facts that are left out.

const POINTS_FROM = {
  key_points: "your own key point",
  must_cover: "your required passage",
  reference: "from the reference summary",
  facts: "a fact of the source",
  central: "a central sentence of the source",
  peers: "several systems draw on it",
};

function pointItem({ text, sources, kind, origin }, at, systems, summaries) {
  const outcome = (system) => {
    const summary = summaries.get(system);
    const words = summary.contradicts(at) ? "✗ Contradicted" : summary.misses(at) ? "✗ Missed" : "✓ Covered";
    const whose = $("panes").classList.contains("two") ? [" by ", element("bdi", {}, system)] : [];
    return element("small", { className: summary.misses(at) ? "flag" : "kept" }, words, ...whose);
  };
  const from = origin ?? index.origin;
  const item = pointable(
    "point",
    at,
    { sources },
    paint(element("span", { className: "text", dir: "auto" }), text, matchMarks(text, choices.search)),
    ...systems.map(outcome),
    sourceNumbers(sources.length ? "From " : "Not found in the source", sources.map((each) => [each])),
    element("small", { className: "origin" }, [kind, from && (POINTS_FROM[from] ?? `written by ${from}`)].filter(Boolean).join(" · ")),
  );
  item.classList.toggle("missed", summaries.get(systems[0]).misses(at));
  return item;
}

/** An item for each source sentence with a dropped fact that is no key point. */
function omissionItems(opened, summary) {
  const kinds = new Map();
  for (const { kind, at, of } of droppedFacts(opened, summary)) {
    if (kind === "omission") kinds.set(at, new Set([...(kinds.get(at) ?? []), of]));
  }
  return [...kinds].map(([at, names]) => pointable(
    "omission missed",
    at,
    { sources: [at] },
    element("span", { className: "text", dir: "auto" }, opened.source[at].text),
    element("small", { className: "flag" }, `✗ Dropped: ${[...names].join(", ")}`),
    sourceNumbers("From ", [[at]]),
  ));
}

function drawPoints(systems, opened) {
  const { points, summaries } = opened;
  const judged = systems.filter((system) => summaries.get(system)?.judged);
  const own = summaries.get(systems[0]);
  const lists = [
    ["Key points", judged.length ? points.map((point, at) => pointItem(point, at, judged, summaries)) : []],
    [systems.length > 1 ? `Facts that ${systems[0]} leaves out` : "Facts left out", own ? omissionItems(opened, own) : []],
  ].filter(([, items]) => items.length);
  fill($("points"), lists.map(([title, items]) => element("div", {}, element("h4", {}, title), element("ol", {}, ...items))));
  $("points").hidden = !lists.length;
  makeTabStop($("points"), $("points").querySelector(".stop"));
}

arrowKeys($("points"));
