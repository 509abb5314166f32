// The sentences to label, the candidates offered for each, and the answers given so far.

const OFFERED = 6; // candidates, or more where the method itself picked many
const MOST_OFFERED = 9; // each has a digit for a key

/** FNV-1a, with a last mix. Sorting by it gives an order that says nothing, and that never changes. */
function scrambled(text) {
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return Math.imul(hash ^ (hash >>> 15), 0x85ebca6b) >>> 0;
}
const shuffled = (items, key) => items.map((item) => [scrambled(key(item)), item]).sort((a, b) => a[0] - b[0]).map(([, item]) => item);

/** The sample, as [id, system, sentence, chance]. A run that drew whole documents lists no sentences. */
function sampledSentences(byId) {
  const listed = JSON.parse($("to-label").textContent);
  if (listed.length) return listed.filter(([id]) => byId.has(id));
  return index.sample.filter((id) => byId.has(id)).flatMap((id) =>
    shuffled([...unpacked(byId.get(id)).summaries], ([name]) => name + id)
      .flatMap(([system, { sentences }]) => sentences.map((_, at) => [id, system, at])));
}

/** One task for each distinct sentence of each document. `places` are the summaries that have it. */
function labellingTasks() {
  const byId = new Map(entries.map((entry) => [entry.id, entry]));
  const tasks = new Map();
  for (const [id, system, at, chance] of sampledSentences(byId)) {
    const { source, summaries } = unpacked(byId.get(id));
    const { sentences } = summaries.get(system);
    const sentence = sentences[at];
    // Answers are stored under the texts that they are about, so no other run can inherit them.
    const about = scrambled(JSON.stringify(source.map(({ text }) => text)));
    const key = `sumtrace:${about}:${id}:${scrambled(sentence.text)}:${sentence.text.length}`;
    if (!tasks.has(key)) tasks.set(key, { id, key, source, sentence, before: sentences[at - 1]?.text, places: [] });
    tasks.get(key).places.push({ system, sentence: at, chance });
  }
  return [...tasks.values()];
}

/** The method's picks among others that share rare words with the sentence, so that none stands out. */
function candidatesFor({ source, sentence }) {
  const wordsOf = (text) => new Set(folded(text).match(/\p{Ideographic}|[\p{L}\p{N}]{1,6}/gu));
  const held = source.map(({ text }) => wordsOf(text));
  const overlap = source.map(() => 0);
  for (const word of wordsOf(sentence.text)) {
    const holders = held.flatMap((words, at) => (words.has(word) ? [at] : []));
    for (const at of holders) overlap[at] += Math.log(1 + source.length / holders.length);
  }
  const scramble = (indices) => shuffled(indices, (at) => `${source[at].text}${at}${sentence.text}`);
  const alike = scramble([...source.keys()]).sort((a, b) => overlap[b] - overlap[a]);
  const picks = sentence.sources.slice(0, MOST_OFFERED - 2);
  const offered = new Set([...picks, ...sentence.candidates.map(([at]) => at), ...alike]);
  return scramble([...offered].slice(0, Math.max(OFFERED, picks.length + 2)));
}

const answers = {
  unsaved: new Map(), // where the browser gives a page no storage

  /** The source indices marked for `task`: [] for none, and undefined if it has no answer yet. */
  of({ key }) {
    if (this.unsaved.has(key)) return this.unsaved.get(key);
    try {
      return JSON.parse(localStorage.getItem(key)) ?? undefined;
    } catch {
      return undefined;
    }
  },

  set({ key }, sources) {
    try {
      if (sources) localStorage.setItem(key, JSON.stringify(sources));
      else localStorage.removeItem(key);
      this.unsaved.delete(key);
    } catch {
      this.unsaved.set(key, sources);
    }
  },

  /** The rows that `sumtrace audit --labels` reads. */
  asJsonLines(tasks) {
    return tasks.flatMap((task) => {
      const sources = this.of(task);
      return sources ? task.places.map((place) => `${JSON.stringify({ id: task.id, ...place, sources })}\n`) : [];
    }).join("");
  },
};
