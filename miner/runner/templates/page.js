// Tabs, filters and paging. Only the rows in view are drawn, so a large glossary stays quick.
// A `source`, the report's or the review's, supplies each table's rows, and their long columns when they are needed.

const PAGE = 100;
// `found` holds the rows that passed the filters, and `rows` the first of them, which are drawn.
const page = { source: null, name: null, all: [], found: [], rows: [], concepts: new Map(), loading: null };
const $ = (selector) => document.querySelector(selector);
const columnsOf = (name) => [...VIEWS[name].columns, ...(page.source.columns ?? [])];

function parse(text) {
  const [header, ...lines] = text.split("\n").slice(0, -1);
  const names = header.split("\t");
  const blank = Object.fromEntries(names.map((name) => [name, ""]));
  return lines.map((line, place) => {
    const cells = line.split("\t");
    const row = { ...blank, place };
    names.forEach((name, column) => { row[name] = cells[column]; });
    return row;
  });
}

// The address holds the tab, the filters and the place, so a reload keeps them.
const remembered = () => new URLSearchParams(location.hash.slice(1));
const chosenFilters = () => Object.fromEntries(new FormData($("#filters")));

function remember() {
  const state = { tab: page.name, ...chosenFilters(), shown: page.rows.length, ...page.source.position?.() };
  history.replaceState(null, "", `#${new URLSearchParams(state)}`);
}

async function openTab(name, state = new URLSearchParams()) {
  const rows = await page.source.load(name);
  Object.assign(page, { name, all: rows });
  groupConcepts();
  for (const tab of document.querySelectorAll("nav button")) tab.setAttribute("aria-selected", tab.value === name);
  const offered = [...VIEWS[name].filters, ...(page.source.filters ?? [])].filter((filter) => FILTERS[filter].suits?.(rows) ?? true);
  const selects = offered.map((filter) => {
    const select = element("select", { name: filter, "aria-label": FILTERS[filter].label });
    fillOptions(select, state.get(filter) ?? FILTERS[filter].initial ?? "");
    select.onchange = () => applyFilters();
    return select;
  });
  const input = element("input", { name: "search", type: "search", placeholder: "Search in either language", "aria-label": "Search" });
  input.value = state.get("search") ?? "";
  input.oninput = () => applyFilters();
  $("#filters").replaceChildren(input, ...selects, element("output", {}));
  await applyFilters(Math.max(PAGE, state.get("shown")), state);

  const size = rows.length;
  await page.source.loadRest?.(name);
  if (page.name !== name || rows.length === size) return;
  groupConcepts();
  for (const select of selects) fillOptions(select, select.value || (state.get(select.name) ?? ""));
  await applyFilters(Math.max(PAGE, page.rows.length));
}

function fillOptions(select, chosen) {
  const { label, options } = FILTERS[select.name];
  const choices = options instanceof Function ? options(page.all).map((value) => [value, value]) : Object.entries(options);
  select.replaceChildren(...[["", label], ...choices].map(([value, text]) => element("option", { value }, text)));
  select.value = choices.some(([value]) => value === chosen) ? chosen : "";
}

function groupConcepts() {
  page.concepts = Map.groupBy(page.all.filter((row) => row.concept && !row.isHidden), (row) => row.concept);
}

function matching() {
  const { search: query, ...filters } = chosenFilters();
  if (query.trim()) delete filters.core; // What is looked for may be anywhere.
  const chosen = Object.entries(filters).filter(([, value]) => value);
  const passing = page.all.filter((row) => !row.isHidden && chosen.every(([filter, value]) => FILTERS[filter].test(row, value)));
  return search(passing, query, VIEWS[page.name].searched);
}

function applyFilters(count = PAGE, state = undefined) {
  const columns = columnsOf(page.name);
  const whole = columns.reduce((sum, [, width]) => sum + width, 0);
  const headings = columns.map(([heading, width]) => element("th", { style: `width: ${(100 * width) / whole}%` }, heading));
  Object.assign(page, { found: matching(), rows: [] });
  $("#view").replaceChildren(
    page.source.picture?.(page.name, page.found) || "",
    element("table", {}, element("thead", {}, element("tr", {}, headings)), element("tbody", {})),
    element("p", { class: "nothing" }, chosenFilters().search.trim() ? "Nothing matches this search." : "Nothing passes these filters."),
    element("button", { class: "button more", onclick: showMore }, "Show more"));
  $("#legend").textContent = VIEWS[page.name].legend ?? "";
  const drawn = drawMore(count);
  page.source.onFiltered?.(state);
  return drawn;
}

async function showMore() {
  await page.source.catchUp?.();
  const first = page.rows.length;
  const drawn = drawMore();
  $("tbody").rows[first]?.focus(); // The keyboard goes on from the first new row.
  page.source.onMore?.(first);
  await drawn;
}

// The rows that are drawn stay where they are, even if they have since left the filter.
async function drawMore(count = PAGE) {
  const drawn = new Set(page.rows);
  const found = page.rows.length ? matching() : page.found;
  const rows = found.filter((row) => !drawn.has(row)).slice(0, count);
  page.rows.push(...rows);
  $("tbody").append(...rows.map(drawRow));
  recount(found);
  remember();
  await page.source.complete(page.name, rows);
  redraw(rows);
}

function drawRow(row) {
  const cells = columnsOf(page.name).map(([, , cell]) => element("td", {}, cell(row)));
  const drawn = element("tr", { class: row.status ?? "", tabindex: -1 }, cells);
  drawn.hidden = Boolean(row.isHidden);
  return drawn;
}

function redraw(rows) {
  const changed = new Set(rows);
  page.rows.forEach((row, place) => {
    if (!changed.has(row)) return;
    const [old, fresh] = [$("tbody").rows[place], drawRow(row)];
    Object.assign(old, { className: fresh.className, hidden: fresh.hidden });
    old.replaceChildren(...fresh.children);
  });
}

function recount(found = matching()) {
  const size = page.all.reduce((sum, row) => sum + !row.isHidden, 0);
  const drawn = new Set(page.rows);
  $("#filters output").value = `${number(found.length)} of ${number(size)}`;
  $("nav [aria-selected=true] small").textContent = number(size);
  $(".more").hidden = found.every((row) => drawn.has(row));
  $(".nothing").hidden = page.rows.length > 0;
}

async function start(source) {
  page.source = source;
  const sizes = await source.tabs();
  const names = Object.keys(VIEWS).filter((name) => name in sizes && (sizes[name] || !VIEWS[name].optional));
  const open = (name, state) => (page.loading = openTab(name, state).catch(source.onError));
  $("#filters").onsubmit = (event) => event.preventDefault();
  $("nav").replaceChildren(...names.map((name) => element("button", { role: "tab", value: name, onclick: () => open(name) },
    VIEWS[name].label, element("small", {}, number(sizes[name])))));
  const state = remembered();
  if (names.includes(state.get("tab"))) await open(state.get("tab"), state);
  else if (names.length) await open(names[0]);
}
