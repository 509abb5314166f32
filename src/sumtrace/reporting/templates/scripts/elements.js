// Making elements. Users' text reaches the page as text nodes alone, so it is never read as markup.

const $ = (id) => document.getElementById(id);
const framed = location.protocol === "about:"; // in a notebook, where the page has no address

function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter(Boolean));
  return made;
}

function fill(parent, children) {
  const fragment = new DocumentFragment(); // a source can have more sentences than a call takes
  for (const child of children) if (child) fragment.append(child);
  parent.replaceChildren(fragment);
}

const grouped = (count) => String(count).replace(/\B(?=(\d{3})+$)/g, ",");
const counted = (count, noun) => `${grouped(count)} ${noun}${count === 1 ? "" : "s"}`;

/** The opening of some sentences, which the page's style cuts to fit. */
const firstWords = (sentences) => sentences.slice(0, 3).map(({ text }) => text).join(" ").trim().slice(0, 160);

/** Sets the text of `holder`, in pieces. A mark is {start, end, kind}, in code points. */
function paint(holder, text, marks) {
  if (!marks.length) {
    holder.textContent = text;
    return holder;
  }
  const letters = Array.from(text);
  const edges = new Set([0, letters.length, ...marks.flatMap(({ start, end }) => [start, end])]);
  const cuts = [...edges].sort((a, b) => a - b);
  fill(holder, cuts.slice(1).map((end, at) => {
    const piece = letters.slice(cuts[at], end).join("");
    const over = marks.filter((mark) => mark.start < end && mark.end >= end);
    if (!piece || !over.length) return piece;
    const made = element("span", { className: over.map((mark) => mark.kind).join(" ") }, piece);
    const phrase = over.find((mark) => "source" in mark);
    if (phrase) made.dataset.source = phrase.source;
    return made;
  }));
  return holder;
}

/** Scrolls the item's own pane, and never the page under the pointer. */
function reveal(item) {
  const pane = item?.closest(".pane");
  if (!pane) return;
  const top = item.getBoundingClientRect().top - pane.getBoundingClientRect().top;
  if (top < 0 || top + item.offsetHeight > pane.clientHeight) {
    pane.scrollTop += top - Math.max(0, Math.min(80, pane.clientHeight - item.offsetHeight));
  }
}

/** Makes the `.stop` items of `list` one stop for Tab, with the arrow keys moving among them. */
function arrowKeys(list) {
  list.addEventListener("keydown", (event) => {
    if (!["ArrowUp", "ArrowDown", "Home", "End"].includes(event.key)) return;
    const stops = [...list.querySelectorAll(".stop:not([hidden])")];
    const at = stops.indexOf(event.target.closest(".stop"));
    const to = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: stops.length - 1 }[event.key];
    event.preventDefault();
    stops[to]?.focus();
  });
  list.addEventListener("focusin", ({ target }) => makeTabStop(list, target.closest(".stop")));
}

function makeTabStop(list, stop) {
  if (!stop) return;
  for (const old of list.querySelectorAll('[tabindex="0"]')) old.tabIndex = -1;
  for (const each of [stop, ...stop.querySelectorAll("button")]) each.tabIndex = 0;
}
