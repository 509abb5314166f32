// Labelling: one summary sentence at a time, by mouse or keys.

let tasks = null; // made when labelling is first opened
let taskNumber = 0;
let offered = [];
let beforeClick = null; // the task and its answer, as they were before the last single click

const SECONDS_A_SENTENCE = 20; // as in labels/plan.py
const labelCommand = $("labeller").querySelector(".command code");
const commandAsGiven = labelCommand.textContent;

function drawLabelling() {
  $("labeller").hidden = !choices.item;
  $("start-labelling").hidden = Boolean(choices.item);
  if (!choices.item) return;
  tasks ??= labellingTasks();
  taskNumber = Number(choices.item) - 1;
  const exists = Boolean(tasks[taskNumber]);
  $("no-task").textContent = exists ? "" : `The sample has no sentence “${choices.item}”, so this is its first.`;
  if (!exists) taskNumber = 0;
  choices.item = String(taskNumber + 1);
  const task = tasks[taskNumber];
  $("before").textContent = task.before ? `The sentence before it, for context: ${task.before}` : "";
  $("claim").textContent = task.sentence.text;
  offered = [...new Set([...candidatesFor(task), ...(answers.of(task) ?? [])])];
  $("find").value = "";
  $("previous").disabled = taskNumber === 0;
  drawOffered();
  drawWholeSource();
  drawAnswer();
}

function option(at, key) {
  const { text, speaker } = tasks[taskNumber].source[at];
  const box = element("input", { type: "checkbox", value: at, onchange: () => toggleSource(at) });
  const named = speaker && !text.startsWith(speaker) ? `${speaker}: ${text}` : text;
  return element("label", {}, box, key && element("kbd", {}, String(key)), element("span", { dir: "auto" }, named));
}

function drawOffered() {
  fill($("offered"), offered.map((at, place) => option(at, place < MOST_OFFERED && place + 1)));
}

function drawWholeSource() {
  const { source } = tasks[taskNumber];
  const query = $("find").value;
  const shown = $("whole").open ? [...source.keys()].filter((at) => !query.trim() || holds(source[at].text, query)) : [];
  fill($("others"), shown.map((at) => option(at)));
}

function drawAnswer() {
  const marked = answers.of(tasks[taskNumber]);
  for (const box of $("labeller").querySelectorAll("#offered input, #others input")) {
    box.checked = Boolean(marked?.includes(Number(box.value)));
  }
  $("none").checked = marked?.length === 0;
  const open = tasks.filter((task) => !answers.of(task));
  const minutes = Math.ceil((open.length * SECONDS_A_SENTENCE) / 60);
  $("task").textContent = `Sentence ${grouped(taskNumber + 1)} of ${grouped(tasks.length)}`;
  $("done").textContent = open.length ? `About ${counted(minutes, "minute")} left` : "All done: download below";
  Object.assign($("progress"), { max: tasks.length, value: tasks.length - open.length });
  $("download").disabled = open.length === tasks.length;
  $("unsaved").hidden = !answers.unsaved.size;
}

function toggleSource(at) {
  const marked = new Set(answers.of(tasks[taskNumber]));
  if (!marked.delete(at)) marked.add(at);
  answers.set(tasks[taskNumber], marked.size ? [...marked].sort((a, b) => a - b) : undefined);
  if (!offered.includes(at)) {
    offered.push(at);
    drawOffered();
  }
  drawAnswer();
}

function toggleNone() {
  answers.set(tasks[taskNumber], answers.of(tasks[taskNumber])?.length === 0 ? undefined : []);
  drawAnswer();
}

/** Goes to a task. Past the last, it goes to the first with no answer, or else to the download. */
function goToTask(number) {
  tasks ??= labellingTasks();
  if (number >= tasks.length) number = tasks.findIndex((task) => !answers.of(task));
  if (number >= 0 || !choices.item) go({ item: String(Math.max(number, 0) + 1), at: "labelling" }, Boolean(choices.item));
  $(number < 0 ? "download" : "labeller").focus({ preventScroll: number >= 0 });
}

function downloadLabels() {
  const file = new Blob([answers.asJsonLines(tasks)], { type: "application/octet-stream" }); // so no browser adds an ending
  element("a", { href: URL.createObjectURL(file), download: $("download").value }).click();
}

/** Double quotes work in every shell, unless the text has a character that they do not protect. */
function shellWord(text) {
  if (/^[\w@%+=:,./-]*$/.test(text)) return text;
  return /["$`!]|\\(\\|$)/.test(text) ? `'${text.replaceAll("'", `'"'"'`)}'` : `"${text}"`;
}

/** Puts the path that was typed into the command. A leading ~/ stays outside the quotes. */
function drawCommand() {
  const given = $("download").value;
  const typed = $("saved-as").value.trim().replace(/^(["'])(.*)\1$/, "$2") || given;
  const home = typed.startsWith("~/") ? "~/" : "";
  const at = commandAsGiven.lastIndexOf(`--labels ${given}`) + "--labels ".length;
  const command = commandAsGiven.slice(0, at) + home + shellWord(typed.slice(home.length)) + commandAsGiven.slice(at + given.length);
  fill(labelCommand, command.split(/( +)/).map((word) => (word.trim() ? element("span", {}, word) : word))); // no word breaks
}

/** A double click records nothing: its second half does nothing, and undoes what the first marked. */
function ignoreDoubleClick(event) {
  if (event.detail < 2 || event.target.closest("#find, #saved-as")) return;
  event.preventDefault();
  event.stopPropagation();
  if (!beforeClick) return;
  answers.set(beforeClick.task, beforeClick.answer);
  drawAnswer();
}

$("labelling").addEventListener("mousedown", ({ detail }) => {
  const task = choices.item && tasks[taskNumber];
  if (detail === 1) beforeClick = task && { task, answer: answers.of(task) };
});
$("labelling").addEventListener("click", ignoreDoubleClick, true);
$("saved-as").addEventListener("input", drawCommand);
$("start-labelling").addEventListener("click", () => goToTask(Infinity));
$("next").addEventListener("click", () => goToTask(taskNumber + 1));
$("previous").addEventListener("click", () => goToTask(taskNumber - 1));
$("none").addEventListener("change", toggleNone);
$("download").addEventListener("click", downloadLabels);
for (const [id, type] of [["whole", "toggle"], ["find", "input"]]) {
  $(id).addEventListener(type, () => {
    if (!tasks) return; // printing opens every folded part
    drawWholeSource();
    drawAnswer();
  });
}
$("labelling").addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (!choices.item || target.matches("#find, #saved-as") || event.ctrlKey || event.metaKey || event.altKey) return;
  const forward = key === "ArrowRight" || (key === "Enter" && !target.closest("button, summary"));
  if (forward) goToTask(taskNumber + 1);
  else if (key === "ArrowLeft" && taskNumber) goToTask(taskNumber - 1);
  else if (key === "0") toggleNone();
  else if (/^[1-9]$/.test(key) && key <= offered.length) toggleSource(offered[key - 1]);
  else return;
  event.preventDefault();
});
onChoices.push(drawLabelling);
