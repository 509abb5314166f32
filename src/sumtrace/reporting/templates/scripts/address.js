// The address holds what is on screen. Every change goes through `go`, so reload and Back work.

const CHOICES = ["doc", "system", "versus", "filter", "group", "sort", "search", "show", "item", "at"];
const onChoices = []; // what to draw when they change
let choices = {};

function choicesIn(hash) {
  const given = new URLSearchParams(hash.includes("=") ? hash.slice(1) : { at: hash.slice(1) });
  return Object.fromEntries(CHOICES.map((name) => [name, given.get(name) ?? ""]));
}

function addressOf(some) {
  return `#${new URLSearchParams(CHOICES.filter((name) => some[name]).map((name) => [name, some[name]]))}`;
}

function drawChoices(next) {
  choices = next;
  for (const draw of onChoices) draw(); // each fills in the choices that were left open
}

/** Changes some choices. With `replace`, Back skips the step, as it should each letter typed. */
function go(changes, replace = false) {
  drawChoices({ ...choices, at: "", show: "", ...changes });
  if (framed || addressOf(choices) === location.hash) return;
  history[replace ? "replaceState" : "pushState"]({ seen: true }, "", addressOf(choices));
}

function followAddress() {
  drawChoices(choicesIn(location.hash));
  if (history.state?.seen) return; // after Back or a reload, the browser restores the scroll
  if (location.hash) showPart(choices.at || "explorer");
  if (!framed) history.replaceState({ seen: true }, "", location.hash.includes("=") ? addressOf(choices) : undefined);
}

function startAddress() {
  addEventListener("popstate", followAddress);
  addEventListener("click", (event) => {
    const hash = event.target.closest("a")?.getAttribute("href");
    if (!hash?.startsWith("#") || event.defaultPrevented || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    const wanted = choicesIn(hash);
    if (!wanted.at) viewedFor = ""; // so that the link's example lights up again
    go(wanted.at ? { at: wanted.at, show: choices.show } : wanted); // a link to a part keeps the explorer as it is
    showPart(wanted.at || "explorer");
  });
  followAddress();
  if (choices.at) showPart(choices.at); // a reload folds it away again
}
