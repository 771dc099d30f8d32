// Show more, Copy, and the picture.
for (const section of searched) {
  section.querySelector(".more button")?.addEventListener("click", () => {
    const hidden = [...section.querySelectorAll("li[hidden]")];
    const next = hidden.splice(0, 3 * section.querySelectorAll("li:not([hidden])").length);
    for (const row of next) row.hidden = false;
    sayLeftOut(section, hidden.length);
    focusOn(next[0]);
  });
}

// There is room to show every collision whole.
if (matchMedia("(min-width: 62rem)").matches) {
  for (const collision of document.querySelectorAll("#collisions .collision > details")) collision.open = true;
}

document.addEventListener("click", async ({ target }) => {
  if (!target.matches(".copy")) return;
  const code = target.parentElement.querySelector("code");
  try {
    await navigator.clipboard.writeText(code.textContent);
    target.textContent = "Copied";
  } catch {
    getSelection().selectAllChildren(code); // the browser keeps its clipboard to itself, so the user has to copy
    target.textContent = "Selected";
  }
  setTimeout(() => (target.textContent = "Copy"), 2000);
});

// The story opens right under the chosen number's row, where it is in sight however long the picture is.
function tell(cells, cell) {
  const wasOpen = cell.ariaExpanded === "true";
  cells[0].parentElement.querySelector(".story")?.remove();
  for (const other of cells) other.ariaExpanded = "false";
  if (wasOpen) return;
  const story = Object.assign(document.createElement("div"), { className: "story", role: "status" });
  cells.findLast((other) => other.offsetTop === cell.offsetTop).nextElementSibling.after(story);
  story.append(cell.nextElementSibling.content.cloneNode(true));
  cell.ariaExpanded = "true";
  story.scrollIntoView({ block: "nearest" });
}

function neighbour(cells, cell, key) {
  const at = cells.indexOf(cell);
  const above = (other) => other.offsetTop < cell.offsetTop && other.offsetLeft <= cell.offsetLeft;
  const below = (other) => other.offsetTop > cell.offsetTop && other.offsetLeft + other.offsetWidth > cell.offsetLeft;
  return {
    ArrowLeft: cells[at - 1],
    ArrowRight: cells[at + 1],
    ArrowUp: cells.findLast(above),
    ArrowDown: cells.find(below),
    Home: cells[0],
    End: cells.at(-1),
  }[key];
}

// A picture is one stop for the Tab key, however many numbers it has.
for (const picture of document.querySelectorAll(".cells")) {
  const cells = [...picture.querySelectorAll("button")];
  for (const cell of cells) {
    cell.addEventListener("click", () => tell(cells, cell));
    cell.addEventListener("focus", () => cells.forEach((other) => (other.tabIndex = other === cell ? 0 : -1)));
    cell.addEventListener("keydown", (event) => {
      const next = event.altKey ? null : neighbour(cells, cell, event.key);
      if (!next) return;
      event.preventDefault();
      next.focus();
    });
  }
}
