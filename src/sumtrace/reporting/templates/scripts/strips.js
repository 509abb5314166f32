// A strip for each system: what its summary uses along the whole source, and what it misses.

function strip(entry, system) {
  const { source, points, summaries } = unpacked(entry);
  const summary = summaries.get(system);
  const percent = (sentences) => `${(100 * sentences) / source.length}%`;
  const track = element("span", { className: "track" });
  const mark = (tag, at, style = {}) => {
    const made = track.appendChild(element(tag));
    made.dataset.at = at;
    Object.assign(made.style, { left: percent(at), width: percent(1), ...style });
  };
  const weights = new Map();
  for (const { sources } of summary.sentences) {
    for (const at of sources) weights.set(at, (weights.get(at) ?? 0) + 1 / sources.length);
  }
  for (const [at, weight] of weights) mark("i", at, { opacity: 0.35 + weight });
  points.forEach(({ sources }, at) => summary.misses(at) && sources.length && mark("u", sources[0]));
  source.forEach(({ part }, at) => at && part !== source[at - 1].part && mark("b", at, { width: 0 }));
  track.onclick = ({ target, clientX }) => {
    const { left, width } = track.getBoundingClientRect();
    const under = Math.min(Math.max(Math.floor(((clientX - left) / width) * source.length), 0), source.length - 1);
    if (system !== choices.system && system !== choices.versus) go({ system, versus: index.beside?.[system] ?? choices.versus });
    const at = Number(target.dataset.at ?? under);
    hold(sourceItems[at]);
    jumpTo(at);
  };
  const choose = () => {
    go({ system, versus: system === choices.versus ? choices.system : index.beside?.[system] ?? choices.versus });
    $("strips").querySelector('[aria-pressed="true"]').focus({ preventScroll: true });
  };
  return element(
    "div",
    { className: `strip${system === choices.system ? " chosen" : ""}` },
    element("button", { ariaPressed: system === choices.system, onclick: choose }, element("bdi", {}, system)),
    track,
    element("span", { className: "figure" }, signed(standingOf(entry, system).shift)),
  );
}

function drawStrips(entry) {
  const { summaries } = unpacked(entry);
  fill($("strips"), index.systems.filter((system) => summaries.has(system)).map((system) => strip(entry, system)));
  $("missed-key").hidden = !$("strips").querySelector("u");
}
