// Every row is in the page already. This only chooses which to show, and never hides an error.
const search = document.getElementById("search");
const chosen = document.getElementById("status");
const lists = [...document.querySelectorAll(".filtered")].map((section) => ({
  section,
  limit: CAP,
  rows: [...section.querySelectorAll("li")].map((row) => ({ row, text: row.textContent.toLowerCase() })),
}));

function show() {
  const words = (search?.value ?? "").toLowerCase().split(/\s+/).filter(Boolean);
  const status = chosen?.value;
  const filtering = Boolean(words.length || status);
  for (const { section, limit, rows } of lists) {
    let matches = 0;
    for (const { row, text } of rows) {
      const fits = (!status || row.dataset.status === status) && words.every((word) => text.includes(word));
      const hidden = !fits || ++matches > limit;
      if (row.hidden !== hidden) row.hidden = hidden;
    }
    section.hidden = matches === 0;
    section.querySelector("small").textContent =
      (filtering ? `${matches.toLocaleString("en")} of ` : "") + rows.length.toLocaleString("en");
    section.querySelector(".more").hidden = matches <= limit;
    section.querySelector(".more span").textContent = `${(matches - limit).toLocaleString("en")} more left out.`;
  }
  for (const picture of document.querySelectorAll(".sequence")) picture.hidden = filtering;
  document.getElementById("nothing").hidden = !filtering || lists.some(({ section }) => !section.hidden);
}

for (const list of lists) {
  const button = list.section.querySelector("button");
  button.hidden = false;
  button.addEventListener("click", () => {
    list.limit *= 4;
    show();
  });
}
if (search) {
  search.parentElement.hidden = false;
  search.parentElement.addEventListener("input", show);
}
