// Every row is in the page already. A search copies the rows that match to just below the box, and hides no finding.
const search = document.getElementById("search");
const chosen = document.getElementById("status");
const series = document.getElementById("series");
const results = document.getElementById("results");
const searched = [...document.querySelectorAll(".searched")];
let rows;
let mostResults = CAP;

// In lower case and without accents, so that "cafe" finds "Café".
function plain(text = "") {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}

function readRows() {
  return [...document.querySelectorAll(".searched li"), ...document.querySelectorAll("#collisions li, #dormant li")].map((row) => ({
    row,
    key: plain(row.dataset.key ?? row.dataset.number),
    tail: plain(row.dataset.tail ?? row.querySelector(".names")?.textContent),
    labels: LABELS[row.dataset.series || Object.keys(LABELS)[0]] ?? [],
    id: plain(row.querySelector(".names, .id").textContent),
    title: plain(row.querySelector(".title")?.textContent),
    path: decodedPath(row.querySelector("a.title")),
  }));
}

function decodedPath(link) {
  const address = link?.getAttribute("href") ?? "";
  try {
    return plain(decodeURIComponent(address).replace(/^(\.\.\/)+/, "/"));
  } catch {
    return address; // a filename that is not UTF-8
  }
}

// The forms that resolve-id takes: any case, a bare or unpadded number, part of the slug or time, a filename, a path.
function asId(typed) {
  const filename = typed.replace(/\/$/, "").split("/").pop();
  const stem = filename.slice(0, filename.length - (SUFFIXES.find((suffix) => filename.endsWith(suffix))?.length ?? 0));
  const match = stem.match(/^(?:([a-z][a-z_-]*?)[-_ ]?)?#?0*([0-9]+)([a-z]|(?:\.[0-9]+)+)?(?:[-_ .]+(.*))?$/);
  return match && { label: match[1], key: match[2] + (match[3] ?? ""), rest: match[4] ?? "" };
}

function hasId(one, id) {
  return one.key === id.key && (!id.label || one.labels.includes(id.label)) && one.tail.includes(id.rest);
}

function matching(typed) {
  const words = typed.split(/\s+/);
  const hasWords = (text) => words.every((word) => text.includes(word));
  const atPath = rows.filter((one) => typed.includes("/") && one.path && `/${typed}`.endsWith(one.path));
  if (atPath.length) return atPath;
  const id = asId(typed);
  const named = id ? rows.filter((one) => hasId(one, id)) : [];
  // Once 19 names a record, the ids that merely contain those digits are noise.
  if (named.length) return [...new Set([...named, ...rows.filter((one) => hasWords(one.title))])];
  return rows.filter((one) => hasWords(`${one.title} ${one.id}`));
}

function showResults() {
  const typed = plain(search.value.trim()).replaceAll("\\", "/");
  const isFiltering = Boolean(typed || chosen.value || series.value);
  results.hidden = !isFiltering;
  for (const section of searched) section.hidden = isFiltering;
  document.querySelector(".calm")?.toggleAttribute("hidden", isFiltering);
  const list = results.querySelector("ul");
  if (!isFiltering) return list.replaceChildren();
  rows ??= readRows();
  const fits = (filter, value) => !filter.value || filter.value === value;
  const found = matching(typed).filter(({ row }) => fits(chosen, row.dataset.status) && fits(series, row.dataset.series));
  list.replaceChildren(...found.slice(0, mostResults).map(({ row }) => row.cloneNode(true)));
  for (const row of list.children) row.hidden = false;
  list.hidden = found.length === 0;
  const count = found.length.toLocaleString("en");
  results.querySelector("h2").textContent = ["Nothing matches", "1 match"][found.length] ?? `${count} matches`;
  sayLeftOut(results, found.length - mostResults);
}

function focusOn(row) {
  row.tabIndex = -1;
  (row.querySelector("a, summary") ?? row).focus();
}

function sayLeftOut(section, count) {
  section.querySelector(".more").hidden = count <= 0;
  section.querySelector(".more span").textContent = `${count.toLocaleString("en")} more`;
}

// The search is kept in the history entry, so that Back and Reload bring it back.
function restoreSearch(state) {
  search.value = state?.typed ?? "";
  chosen.value = state?.status ?? "";
  series.value = state?.series ?? "";
  mostResults = state?.mostResults ?? CAP;
  showResults();
}

function changeSearch(most) {
  mostResults = most;
  showResults();
  history.replaceState({ typed: search.value, status: chosen.value, series: series.value, mostResults }, "");
}

if (search) {
  restoreSearch(history.state);
  search.parentElement.addEventListener("input", () => changeSearch(CAP));
  results.querySelector(".more button").addEventListener("click", () => {
    const shown = mostResults;
    changeSearch(shown * 4);
    focusOn(results.querySelector("ul").children[shown]);
  });
  addEventListener("popstate", (event) => restoreSearch(event.state));
  // A tile's section must be in sight before the browser scrolls to it.
  for (const tile of document.querySelectorAll("nav a")) tile.addEventListener("click", () => restoreSearch(null));
}
