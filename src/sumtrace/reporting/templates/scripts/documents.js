// The documents that the page holds, as explorer.py and packing.py wrote them.

const THIRDS = ["first", "middle", "last"];
const browsing = $("explorer").classList.contains("browsing");
const index = JSON.parse($("index").textContent);
const packedDocuments = document.querySelectorAll("script.document");
const filters = new Map(
  index.filters.map(([key, menu, label, unit], number) => [key, { menu, label, unit, number }]),
);
const entries = index.entries.map(([id, groups, standings, read], number) => ({ id, groups, standings, read, number }));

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
    points: points.map(([text, sources, third, kind, origin]) => ({ text, sources, third: THIRDS[third], kind, origin })),
    summaries: new Map(summaries.map((each, at) => [index.systems[entry.standings[at][0]], unpackSummary(each)])),
  };
}

function unpackSummary({ sentences = [], covered, leftOut = [], omissions = [], quoted = [], note = "" }) {
  return {
    note,
    quoted,
    omissions: omissions.map(([source, kind]) => ({ source, kind })),
    contradicts: (point) => covered?.[point] === -1,
    // A skipped summary has no sentences, and covers nothing.
    misses: (point) => (covered ? covered[point] !== 1 : !sentences.length),
    judged: Boolean(covered) || !sentences.length,
    leftOut: leftOut.map(([kind, name, keys]) => ({ kind, name, keys })),
    sentences: sentences.map(([text = "", links = [], spans = [], unmatched = [], candidates = [], weak, skipped, error]) => ({
      text,
      links, // [index, score], best first
      sources: links.map(([at]) => at),
      spans: spans.map(([start, end, source, from, to]) => ({ start, end, source, from, to })),
      unmatched: unmatched.map(([start, end]) => ({ start, end })),
      candidates,
      weak: Boolean(weak),
      skipped, // why it could not be traced
      unfaithful: Boolean(error),
      against: error?.[0] ?? null, // the source sentence that contradicts it
    })),
  };
}

/** The facts that a summary drops, each as the missed key point that it is or else by itself. */
function droppedFacts({ source, points }, summary) {
  return summary.omissions.map(({ source: at, kind }) => {
    const point = points.findIndex((each, number) =>
      summary.misses(number) && each.sources.includes(at) && (each.kind === kind || each.text === source[at].text));
    const found = point < 0 ? { kind: "omission", at, text: source[at].text } : { kind: "point", at: point, text: points[point].text };
    return { ...found, of: kind };
  });
}

/** What the filter `key` counts in one summary, each as {kind, at, text}. See examples.py. */
function examplesOf(entry, system, key) {
  const { source, points, summaries } = unpacked(entry);
  const summary = summaries.get(system);
  if (!summary) return [];
  if (key.startsWith("kind:")) return droppedFacts(unpacked(entry), summary).filter(({ of }) => `kind:${of}` === key);
  const [family, third] = key.split("-");
  const those = (kind, items, wanted) =>
    items.flatMap((item, at) => (wanted(item, at) ? [{ kind, at, text: item.text ?? item.name }] : []));
  const inThird = (at) => THIRDS[Math.floor((3 * (at + 0.5)) / source.length)] === third;
  const ofSentences = {
    unsupported: ({ sources, skipped }) => !sources.length && !skipped,
    unmatched: ({ unmatched }) => unmatched.length,
    weak: ({ weak }) => weak,
    errors: ({ unfaithful }) => unfaithful,
    contradicted: ({ against }) => against !== null,
    unbacked: ({ unfaithful, against }) => unfaithful && against === null,
    from: ({ sources }) => sources.some(inThird),
  }[family];
  if (ofSentences) return those("sentence", summary.sentences, ofSentences);
  if (family === "missed") {
    return those("point", points, (point, at) => summary.misses(at) && (!third || point.third === third));
  }
  return those("left-out", summary.leftOut, ({ keys }) => keys.includes(key));
}
