// The summaries beside the source: their sentences, and whom they leave out.

const NAMED_SOURCES = 8; // under a sentence

/** Something to point at. `sources` are what it lights, best first. */
function pointable(kind, at, target, ...children) {
  const item = element("li", { className: `stop ${kind}`, tabIndex: -1, pointsTo: target }, ...children);
  item.dataset.at = at;
  return item;
}

function sourceNumbers(words, links) {
  const numbers = links.slice(0, NAMED_SOURCES).map(([at, score]) => {
    const title = `Go to source sentence ${at}${score === undefined ? "" : ` (score ${score.toFixed(2)})`}`;
    const button = element("button", { className: "jump", tabIndex: -1, title, ariaLabel: title }, String(at));
    button.dataset.source = at;
    return button;
  });
  const more = links.length > NAMED_SOURCES && ` and ${links.length - NAMED_SOURCES} more`;
  return element("small", { className: "links" }, words, ...numbers, more);
}

function quotedSource(className, link, source) {
  return element("span", { className }, sourceNumbers("", [link]), element("bdi", {}, source[link[0]].text));
}

function summaryItem({ text, links, sources, spans, unmatched, candidates, weak, skipped, unfaithful, against }, at, source) {
  const marks = [
    ...spans.map((span) => ({ ...span, kind: "phrase" })),
    ...unmatched.map((detail) => ({ ...detail, kind: "unmatched" })),
    ...matchMarks(text, choices.search),
  ];
  const details = unmatched.map(({ start, end }) => Array.from(text).slice(start, end).join("")).filter(Boolean);
  const others = candidates.filter(([index]) => !skipped && !sources.includes(index));
  const item = pointable(
    "sentence",
    at,
    { sources: [...new Set([against ?? [], sources].flat())], spans, near: sources.length ? [] : others.map(([index]) => index) },
    paint(element("span", { className: "text", dir: "auto" }), text, marks),
    unfaithful && element("small", { className: "flag" }, against === null ? "✗ Not backed by the source" : "✗ Contradicted by the source:"),
    against !== null && quotedSource("against", [against], source),
    !sources.length && element("small", { className: "flag" }, skipped ? `Not traced: ${skipped}` : "No source found"),
    unmatched.length && element("small", { className: "flag" }, `Not in the source: ${details.join(", ") || counted(unmatched.length, "detail")}`),
    sources.length && sourceNumbers(weak ? "Weak match: " : "From ", links),
    weak && others.length && sourceNumbers("Also near: ", others),
  );
  if (!sources.length && others.length) {
    item.append(element("small", { className: "links" }, "Nearest in the source:"));
    item.append(...others.map((link) => quotedSource("candidate", link, source)));
  }
  item.classList.toggle("unsupported", !sources.length && !skipped);
  item.classList.toggle("unfaithful", unfaithful);
  item.classList.toggle("fused", sources.length > 1);
  item.classList.toggle("weak", weak);
  return item;
}

function leftOutItem({ kind, name }, at, source) {
  const sources = source.flatMap((sentence, index) => (sentence[kind] === name ? [index] : []));
  return pointable("left-out", at, { sources }, element("bdi", {}, name), element("small", {}, ` ${kind}`));
}

function summaryColumn(system, { source, summaries }) {
  const { sentences = [], leftOut = [], note = "This system has no summary of this document." } = summaries.get(system) ?? {};
  return element(
    "div",
    { className: "summary" },
    element("h4", {}, element("bdi", {}, browsing ? system : "Summary")),
    note && element("p", { className: "note" }, note),
    element("ol", { className: "sentences" }, ...sentences.map((each, at) => summaryItem(each, at, source))),
    leftOut.length && element("h5", {}, "Left out"),
    leftOut.length && element("ul", { className: "chips" }, ...leftOut.map((each, at) => leftOutItem(each, at, source))),
  );
}

function drawSummaries(systems, opened) {
  const columns = systems.map((system) => summaryColumn(system, opened));
  columns.forEach((column, at) => (column.id = at ? "other-summary" : "summary"));
  fill($("summaries"), columns);
  $("panes").classList.toggle("two", systems.length > 1);
  makeTabStop($("summaries"), $("summaries").querySelector(".stop"));
}

arrowKeys($("summaries"));
