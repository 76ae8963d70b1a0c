// Tabs, filters and paging. Only the rows in view are drawn, so a large glossary stays quick.
// A `source`, the report's or the review's, supplies the tabs, the filters' options and the rows.

const PAGE = 100;
const page = { source: null, name: null, rows: [], query: 0, loading: null };
const $ = (selector) => document.querySelector(selector);
const columnsOf = (name) => [...VIEWS[name].columns, ...(page.source.columns ?? [])];

async function openTab(name) {
  const found = await page.source.options(name);
  page.name = name;
  for (const tab of document.querySelectorAll("nav button")) tab.setAttribute("aria-selected", tab.value === name);
  const selects = [...VIEWS[name].filters, ...(page.source.filters ?? [])].map((filter) => {
    const { label, options } = FILTERS[filter];
    return element("select", { name: filter, "aria-label": label, onchange: () => applyFilters() },
      element("option", { value: "" }, label),
      (options ? Object.entries(options) : found[filter].map((value) => [value, value])).map(([value, text]) => element("option", { value }, text)));
  });
  const search = element("input", { name: "search", type: "search", placeholder: "Search in either language", "aria-label": "Search", oninput: () => applyFilters() });
  $("#filters").replaceChildren(search, ...selects, element("output", {}));
  await applyFilters();
}

function ask(first, last) {
  const filters = Object.fromEntries([...new FormData($("#filters"))].filter(([, value]) => value));
  return page.source.rows(page.name, filters, first, last);
}

const applyFilters = (count = PAGE) => (page.loading = draw(count));

async function draw(count) {
  const query = ++page.query, answer = await ask(0, count);
  if (query !== page.query) return;
  const columns = columnsOf(page.name), whole = columns.reduce((sum, [, width]) => sum + width, 0);
  page.rows = [];
  $("#view").replaceChildren(
    answer.picture || "",
    element("table", {},
      element("thead", {}, element("tr", {}, columns.map(([heading, width]) => element("th", { style: `width: ${(100 * width) / whole}%` }, heading)))),
      element("tbody", {})),
    element("button", { class: "button more", onclick: drawMore }, "Show more"));
  append(answer, count);
  page.source.onDrawn?.();
}

async function drawMore() {
  // Rows that were judged may have left the filter, which moves the rest up.
  const query = page.query, last = page.rows.length + PAGE;
  const answer = await ask(Math.max(0, page.rows.length - (page.source.judged ?? 0)), last);
  if (query !== page.query) return;
  const drawn = new Set(page.rows.map(identity));
  append({ ...answer, rows: answer.rows.filter((row) => !drawn.has(identity(row))) }, last);
}

const identity = (row) => VIEWS[page.name].sides?.map((side) => row[side]).join("\t") ?? row;
const drawRow = (row) => element("tr", { class: row.status ?? "" }, columnsOf(page.name).map(([, , cell]) => element("td", {}, cell(row))));

function append({ rows, total, size }, last) {
  page.rows.push(...rows);
  $("tbody").append(...rows.map(drawRow));
  $("#filters output").value = `${number(total)} of ${number(size)}`;
  $(".more").hidden = last >= total;
}

async function start(source) {
  page.source = source;
  const sizes = await source.tabs();
  const names = Object.keys(VIEWS).filter((name) => name in sizes && (sizes[name] || !VIEWS[name].optional));
  $("#filters").onsubmit = (event) => event.preventDefault();
  $("nav").replaceChildren(...names.map((name) => element("button", { role: "tab", value: name, onclick: () => (page.loading = openTab(name)) },
    VIEWS[name].label, element("small", {}, number(sizes[name])))));
  if (names.length) await openTab(names[0]);
}
