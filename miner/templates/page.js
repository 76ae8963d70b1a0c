// Tabs, filters and paging. Only the rows in view are drawn, so a large glossary stays quick.

const PAGE = 100;
const fold = (text) => text.normalize("NFKC").toLowerCase().replace(/[ぁ-ゖ]/g, (kana) => String.fromCharCode(kana.charCodeAt(0) + 0x60));

function parse(text) {
  const [header, ...lines] = text.split("\n").slice(0, -1);
  const names = header.split("\t");
  return lines.map((row) => {
    const cells = row.split("\t"), record = {};
    names.forEach((name, column) => { record[name] = cells[column]; });
    return record;
  });
}

const tables = Object.fromEntries(Object.entries(JSON.parse(document.getElementById("tables").textContent)).map(([name, text]) => [name, parse(text)]));
const page = { name: null, rows: [], drawn: 0 };

function openTab(name) {
  const view = VIEWS[name];
  page.name = name;
  for (const tab of document.querySelectorAll("nav button")) tab.setAttribute("aria-selected", tab.value === name);
  const selects = view.filters.map((filter) => element("select", { "aria-label": filter.label, onchange: applyFilters },
    element("option", { value: "" }, filter.label),
    filter.options(tables[name]).map((value) => element("option", { value }, filter.name?.(value) ?? value))));
  const search = element("input", { type: "search", placeholder: "Search in either language", "aria-label": "Search", oninput: applyFilters });
  document.getElementById("filters").replaceChildren(search, ...selects, element("output", {}));
  applyFilters();
}

function applyFilters() {
  const view = VIEWS[page.name], form = document.getElementById("filters");
  const text = fold(form.querySelector("input").value.trim());
  const tests = [...form.querySelectorAll("select")].flatMap(({ value }, place) => (value ? [(row) => view.filters[place].test(row, value)] : []));
  if (text) tests.push((row) => (row.folded ??= fold(view.searched.map((column) => row[column]).join("\t"))).includes(text));
  page.rows = tables[page.name].filter((row) => tests.every((test) => test(row)));
  page.drawn = 0;
  form.querySelector("output").value = `${number(page.rows.length)} of ${number(tables[page.name].length)}`;
  document.getElementById("view").replaceChildren(
    view.picture?.(page.rows, tables) || "",
    element("table", {},
      element("thead", {}, element("tr", {}, view.columns.map(([heading, width]) => element("th", { style: `width: ${width}%` }, heading)))),
      element("tbody", {})),
    element("button", { class: "button more", onclick: drawMore }, "Show more"));
  drawMore();
}

function drawRow(row) {
  return element("tr", {}, VIEWS[page.name].columns.map(([, , cell]) => element("td", {}, cell(row))));
}

function drawMore() {
  document.querySelector("tbody").append(...page.rows.slice(page.drawn, (page.drawn += PAGE)).map((row) => drawRow(row)));
  document.querySelector(".more").style.display = page.drawn < page.rows.length ? "" : "none";
}

function start() {
  const names = Object.keys(VIEWS).filter((name) => name in tables && (tables[name].length || !VIEWS[name].optional));
  document.getElementById("filters").onsubmit = (event) => event.preventDefault();
  document.querySelector("nav").replaceChildren(...names.map((name) => element("button", { role: "tab", value: name, onclick: () => openTab(name) },
    VIEWS[name].label, element("small", {}, number(tables[name].length)))));
  if (names.length) openTab(names[0]);
}

addEventListener("DOMContentLoaded", start);
