// The report's source: result files that the page carries, filtered here as filters.py does for the review.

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

const tables = Object.fromEntries(Object.entries(JSON.parse($("#tables").textContent)).map(([name, text]) => [name, parse(text)]));
const categoriesIn = (cell) => list(cell).flatMap((pair) => pair.split(" = ")).map((name) => name.replace(/ \(predicted\)$/, ""));
const TESTS = {
  search: (row, text, view) => (row.folded ??= fold(view.searched.map((column) => row[column]).join("\t"))).includes(text),
  kind: (row, kind) => row.kind === kind,
  category: (row, parent) => categoriesIn(row.categories ?? row.category).some((name) => `${name}/`.startsWith(`${parent}/`)),
  newness: (row, wanted) => (wanted === "unlisted" ? row.termbase === "new" && row.in_dictionary === "no" : row.termbase === wanted),
  min_score: (row, least) => +row.score >= +least,
};

start({
  tabs: () => Object.fromEntries(Object.entries(tables).map(([name, rows]) => [name, rows.length])),
  options(name) {
    const distinct = (values) => [...new Set(values)].filter(Boolean).sort();
    const cells = distinct(tables[name].map((row) => row.categories ?? row.category));
    return { kind: distinct(tables[name].map((row) => row.kind)), category: distinct(cells.flatMap(categoriesIn)) };
  },
  rows(name, filters, first, last) {
    const wanted = Object.entries({ ...filters, search: fold(filters.search?.trim() ?? "") }).filter(([, value]) => value);
    const found = tables[name].filter((row) => wanted.every(([filter, value]) => TESTS[filter](row, value, VIEWS[name])));
    const picture = name === "categories.tsv" && drawTrees(found, tables);
    return { size: tables[name].length, total: found.length, rows: found.slice(first, last), picture };
  },
});
