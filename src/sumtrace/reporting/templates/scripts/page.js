// What every page does: commands to copy, wide tables, folded parts and print.

/** Copies `text`, and has `control` say so for a moment. A notebook's frame may not copy. */
async function copy(text, control, otherwise) {
  const words = (control.dataset.words ??= control.textContent);
  try {
    await navigator.clipboard.writeText(text);
    control.textContent = "Copied";
  } catch {
    control.textContent = otherwise;
  }
  setTimeout(() => (control.textContent = words), 2000);
}

for (const button of document.querySelectorAll(":is(.command, .prompt-line) button")) {
  button.hidden = false;
  button.addEventListener("click", () => {
    const text = button.previousElementSibling;
    getSelection().selectAllChildren(text);
    copy(text.textContent, button, "Selected");
  });
}

const overflows = new ResizeObserver((resized) => {
  for (const { target } of resized) {
    target.previousElementSibling.hidden = target.scrollWidth <= target.clientWidth + 1;
  }
});
for (const table of document.querySelectorAll(".scroll")) overflows.observe(table);

/** Opens whatever folds the part with this id away, and scrolls to it. */
function showPart(id) {
  const part = $(id);
  for (let around = part; around; around = around.parentElement) {
    if (around.tagName === "DETAILS") around.open = true;
  }
  part?.scrollIntoView();
  part?.focus({ preventScroll: true });
}

let openedForPrint = [];
addEventListener("beforeprint", () => {
  openedForPrint = [...document.querySelectorAll("details:not([open])")];
  for (const part of openedForPrint) part.open = true;
});
addEventListener("afterprint", () => {
  for (const part of openedForPrint) part.open = false;
});
