// The source: its sentences under their headings, with the stretches that nothing uses folded.

const LONG_SOURCE = 40; // sentences; a shorter source is shown whole
const SHORTEST_FOLD = 4;
const NAMED_SPEAKERS = 4; // on a fold
let peeked = []; // folded sentences that show while they are lit
let sourceItems = []; // by a sentence's index
let sourceSentences = [];

/** `used` holds the indices that the summary draws on, and `wanted` all that must show. */
function drawSource(source, used, wanted) {
  sourceSentences = source;
  sourceItems = source.map((sentence, at) => sourceItem(sentence, at, used.has(at)));
  const inView = (at) => source.length <= LONG_SOURCE || [-1, 0, 1].some((step) => wanted.has(at + step));
  const rows = [];
  let unused = [];
  const endStretch = () => {
    if (unused.length >= SHORTEST_FOLD) rows.push(fold(unused));
    for (const at of unused) rows.push(sourceItems[at]);
    unused = [];
  };
  source.forEach((sentence, at) => {
    const titles = headings(sentence, source[at - 1], source.at(-1));
    // A heading that is one of the source's own sentences stands for itself.
    const itself = titles.at(-1)?.textContent === sentence.text.replace(/^#+ */, "") && titles.pop();
    sourceItems[at].classList.toggle("heading", Boolean(itself));
    if (titles.length || itself || inView(at)) endStretch();
    rows.push(...titles);
    if (itself || inView(at)) rows.push(sourceItems[at]);
    else unused.push(at);
  });
  endStretch();
  fill($("source"), rows);
  makeTabStop($("source"), $("source").querySelector(".stop:not([hidden])"));
  $("unfold").hidden = !$("source").querySelector(".fold");
}

function headings({ part, section }, before, last) {
  const newPart = part !== before?.part;
  return [
    newPart && element("li", { className: "part" }, `Source ${part + 1} of ${last.part + 1}`),
    section && (newPart || section !== before?.section) && element("li", { className: "heading", dir: "auto" }, section),
  ].filter(Boolean);
}

function sourceItem({ text, speaker, moment }, at, used) {
  const item = element(
    "li",
    { className: `stop sentence${used ? " used" : ""}`, tabIndex: -1 },
    element("small", { className: "number" }, String(at)),
    element(
      "span",
      { dir: "auto" },
      speaker && !text.startsWith(speaker) && element("span", { className: "speaker" }, `${speaker}: `),
      paint(element("span", { className: "text" }), text, sourceMarks(at)),
    ),
    moment && element("small", { className: "moment" }, moment),
  );
  item.dataset.at = at;
  return item;
}

function sourceMarks(at) {
  const { text, speaker } = sourceSentences[at];
  const named = speaker && text.startsWith(speaker) ? [{ start: 0, end: Array.from(speaker).length, kind: "speaker" }] : [];
  return [...named, ...matchMarks(text, choices.search)];
}

/** Marks the phrases that `spans` took from one source sentence, and no others. */
function paintPhrases(at, spans) {
  const phrases = spans.map(({ from, to }) => ({ start: from, end: to, kind: "phrase on" }));
  paint(sourceItems[at].querySelector(".text"), sourceSentences[at].text, [...sourceMarks(at), ...phrases]);
}

function fold(indices) {
  const speakers = [...new Set(indices.map((at) => sourceSentences[at].speaker).filter(Boolean))];
  if (speakers.length > NAMED_SPEAKERS) speakers.splice(NAMED_SPEAKERS, Infinity, "others");
  const words = `${counted(indices.length, "sentence")} not used (${indices[0]} to ${indices.at(-1)})`;
  const row = element("li", { className: "fold" });
  const open = () => {
    for (const at of indices) Object.assign(sourceItems[at], { hidden: false, unfold: null });
    row.remove();
  };
  const onclick = () => {
    open();
    sourceItems[indices[0]].focus({ preventScroll: true });
  };
  for (const at of indices) Object.assign(sourceItems[at], { hidden: true, unfold: open });
  const opening = firstWords(indices.map((at) => sourceSentences[at]));
  row.append(element(
    "button",
    { className: "stop", tabIndex: -1, onclick },
    element("span", {}, words),
    speakers.length && element("bdi", {}, speakers.join(", ")),
    opening && element("span", { className: "opening", dir: "auto" }, opening),
  ));
  return row;
}

/** Shows these sentences though they are folded, and folds away those that were shown so before. */
function peek(indices) {
  for (const item of peeked) item.hidden = Boolean(item.unfold);
  peeked = indices.map((at) => sourceItems[at]).filter((item) => item.unfold);
  for (const item of peeked) item.hidden = false;
}

/** Brings a source sentence into view for good, even from inside a fold. */
function revealSource(at) {
  sourceItems[at]?.unfold?.();
  reveal(sourceItems[at]);
}

$("unfold").addEventListener("click", () => {
  for (const item of sourceItems) item.unfold?.();
  $("unfold").hidden = true;
  reveal($("source").querySelector(".lit, .used"));
});
arrowKeys($("source"));
