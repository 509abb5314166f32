// Lighting up what a sentence is linked with. Pointing lights it for now, and a click holds it.

let held = null;
let lit = null;
let paintedSources = [];

/** Lights `item` and its partners. With `scroll`, the best partner comes into view. */
function light(item, scroll = false) {
  if (item !== lit) {
    for (const each of $("viewer").querySelectorAll(".lit, .near, .on")) each.classList.remove("lit", "near", "on");
    for (const at of paintedSources) paintPhrases(at, []);
    paintedSources = [];
    lit = item;
    peek([item?.pointsTo?.sources[0] ?? [], item?.pointsTo?.near ?? []].flat());
    if (item) lightPartners(item);
  }
  if (!item || !scroll) return;
  if (item.pointsTo) reveal(sourceItems[item.pointsTo.sources[0] ?? item.pointsTo.near?.[0]]);
  else for (const pane of [$("summaries"), $("points")]) reveal(pane.querySelector(".lit"));
}

function lightPartners(item) {
  const sources = new Set(item.pointsTo?.sources ?? [Number(item.dataset.at)]);
  const claims = item.pointsTo
    ? [item]
    : [...$("panes").querySelectorAll(":is(#summaries, #points) .stop")].filter(({ pointsTo }) => pointsTo.sources.some((at) => sources.has(at)));
  const spans = claims.flatMap(({ pointsTo }) => pointsTo.spans ?? []).filter(({ source }) => sources.has(source));
  paintedSources = [...new Set(spans.map(({ source }) => source))];
  for (const at of paintedSources) paintPhrases(at, spans.filter(({ source }) => source === at));
  for (const claim of claims) {
    claim.classList.add("lit");
    for (const phrase of claim.querySelectorAll(".phrase")) phrase.classList.toggle("on", sources.has(Number(phrase.dataset.source)));
  }
  for (const at of sources) sourceItems[at].classList.add("lit");
  for (const at of item.pointsTo?.near ?? []) sourceItems[at].classList.add("near");
  for (const mark of $("strips").querySelectorAll("i")) mark.classList.toggle("lit", sources.has(Number(mark.dataset.at)));
}

function hold(item) {
  held?.classList.remove("held");
  held = item;
  held?.classList.add("held");
  light(held, true);
}

function forgetLight() {
  held = lit = null;
  paintedSources = [];
}

/** Shows a source sentence that was asked for. On a phone, its pane may be off the screen too. */
function jumpTo(at) {
  revealSource(at);
  sourceItems[at].scrollIntoView({ block: "nearest" });
}

addEventListener("keydown", ({ key }) => key === "Escape" && hold(null));

for (const pane of [$("summaries"), $("points"), $("source")]) {
  const itemOf = (target) => target.closest("li.stop");
  const point = ({ target }) => {
    if (held || itemOf(target) === lit) return;
    light(itemOf(target), true);
  };
  pane.addEventListener("mousemove", point); // not mouseover, which scrolling sets off too
  pane.addEventListener("focusin", point);
  for (const type of ["mouseleave", "focusout"]) pane.addEventListener(type, () => light(held));
  pane.addEventListener("click", ({ target }) => {
    const item = itemOf(target);
    const goal = target.closest("[data-source]")?.dataset.source; // of a number, or of a phrase
    if (!item) return;
    hold(item === held && !goal ? null : item);
    if (goal) (target.matches(".jump") ? jumpTo : revealSource)(Number(goal));
  });
  pane.addEventListener("keydown", ({ key, target }) => {
    if (key === "Enter" && target === itemOf(target)) hold(target === held ? null : target);
  });
}
