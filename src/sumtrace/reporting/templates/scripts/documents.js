// The documents that the page holds, as explorer.py and packing.py wrote them.

const THIRDS = ["first", "middle", "last"];
const browsing = $("explorer").classList.contains("browsing");
const index = JSON.parse($("index").textContent);
const packedDocuments = document.querySelectorAll("script.document");
const filters = new Map(
  index.filters.map(([key, menu, label, unit], number) => [key, { menu, label, unit, number }]),
);
const entries = index.entries.map(([id, groups, standings], number) => ({ id, groups, standings, number }));

/** The shift and the counts of one system in one document, if it was given that document. */
function standingOf(entry, system) {
  const found = entry.standings.find(([number]) => index.systems[number] === system);
  return found && { shift: found[1], count: (key) => found[2][filters.get(key)?.number] ?? 0 };
}

function unpacked(entry) {
  return (entry.unpacked ??= unpack(JSON.parse(packedDocuments[entry.number].textContent), entry));
}

function unpack({ source = [], moments = {}, points = [], summaries = [], ...stretches }, entry) {
  const [parts, sections, speakers] = ["parts", "sections", "speakers"].map((name) =>
    (stretches[name] ?? []).flatMap(([value, length]) => Array(length).fill(value)),
  );
  return {
    source: source.map((text, at) => (
      { text, moment: moments[at], part: parts[at], section: sections[at], speaker: speakers[at] }
    )),
    points: points.map(([text, sources, third]) => ({ text, sources, third: THIRDS[third] })),
    summaries: new Map(summaries.map((each, at) => [index.systems[entry.standings[at][0]], unpackSummary(each)])),
  };
}

function unpackSummary({ sentences = [], covered, leftOut = [], note = "" }) {
  return {
    note,
    // A skipped summary has no sentences, and covers nothing.
    misses: (point) => (covered ? !covered[point] : !sentences.length),
    judged: Boolean(covered) || !sentences.length,
    leftOut: leftOut.map(([kind, name, keys]) => ({ kind, name, keys })),
    sentences: sentences.map(([text = "", links = [], spans = [], unmatched = [], candidates = [], weak, skipped]) => ({
      text,
      links, // [index, score], best first
      sources: links.map(([at]) => at),
      spans: spans.map(([start, end, source, from, to]) => ({ start, end, source, from, to })),
      unmatched: unmatched.map(([start, end]) => ({ start, end })),
      candidates,
      weak: Boolean(weak),
      skipped, // why it could not be traced
    })),
  };
}

/** What the filter `key` counts in one summary, each as {kind, at, text}. See examples.py. */
function examplesOf(entry, system, key) {
  const { source, points, summaries } = unpacked(entry);
  const summary = summaries.get(system);
  if (!summary) return [];
  const [family, third] = key.split("-");
  const those = (kind, items, wanted) =>
    items.flatMap((item, at) => (wanted(item, at) ? [{ kind, at, text: item.text ?? item.name }] : []));
  const inThird = (at) => THIRDS[Math.floor((3 * (at + 0.5)) / source.length)] === third;
  const ofSentences = {
    unsupported: ({ sources, skipped }) => !sources.length && !skipped,
    unmatched: ({ unmatched }) => unmatched.length,
    weak: ({ weak }) => weak,
    from: ({ sources }) => sources.some(inThird),
  }[family];
  if (ofSentences) return those("sentence", summary.sentences, ofSentences);
  if (family === "missed") {
    return those("point", points, (point, at) => summary.misses(at) && (!third || point.third === third));
  }
  return those("left-out", summary.leftOut, ({ keys }) => keys.includes(key));
}
