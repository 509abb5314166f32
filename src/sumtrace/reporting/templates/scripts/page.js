// What every page does: commands to copy, wide tables, folded parts and print.

for (const button of document.querySelectorAll(".command button")) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    const command = button.previousElementSibling;
    getSelection().selectAllChildren(command);
    try {
      await navigator.clipboard.writeText(command.textContent);
      button.textContent = "Copied";
    } catch {
      button.textContent = "Selected"; // a notebook's frame may not use the clipboard
    }
    setTimeout(() => (button.textContent = "Copy"), 2000);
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
