// Finding words in the documents, whatever their case, spacing or ligatures.

const folded = (text) => text.normalize("NFKC").toLowerCase().replace(/\s+/g, " ");
const holds = (text, query) => query.trim() !== "" && folded(text).includes(folded(query).trim());

/** Where `query` is in a document: {text, system}, with a system only if just a summary has it. */
function matchIn(entry, query, preferred) {
  const wanted = folded(query).trim();
  const { source, points, summaries } = unpacked(entry);
  entry.searchable ??= [
    ...[...summaries].flatMap(([system, { sentences }]) => sentences.map(({ text }) => ({ text, system }))),
    ...[...source, ...points, { text: entry.id }].map(({ text }) => ({ text })),
  ].map((each) => ({ ...each, plain: folded(each.text) }));
  const found = entry.searchable.filter(({ plain }) => plain.includes(wanted));
  return found.find(({ system }) => system === preferred) ?? found.find(({ system }) => !system) ?? found[0];
}

/** The marks that show `query` in `text`. A match that only folding finds marks the whole text. */
function matchMarks(text, query) {
  if (!holds(text, query)) return [];
  const pattern = query.trim().replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&").replace(/\s+/g, "\\s+");
  const points = (units) => Array.from(text.slice(0, units)).length;
  const marks = [...text.matchAll(new RegExp(pattern, "giu"))].map((found) => (
    { start: points(found.index), end: points(found.index + found[0].length), kind: "match" }
  ));
  return marks.length ? marks : [{ start: 0, end: points(text.length), kind: "match" }];
}
