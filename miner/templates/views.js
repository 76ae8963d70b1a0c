"use strict";
// What each tab shows. Users' text only ever enters the page as text nodes.

const SEPARATOR = " | ";
const SVG_TAGS = new Set(["svg", "path", "text", "tspan", "title"]);

function element(tag, attributes, ...children) {
  const node = SVG_TAGS.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node[name] = value;
    else node.setAttribute(name, value);
  }
  node.append(...children.flat().filter(Boolean));
  return node;
}

const list = (cell) => (cell ? cell.split(SEPARATOR) : []);
const number = (value) => Number(value).toLocaleString("en");
const line = (text, kind, lang = "en") => text && element("p", { class: kind, lang }, text);
const tag = (text, tone = "") => element("span", { class: `tag ${tone}` }, text);
const score = (row, detail) => [
  line(Number(row.score).toFixed(2), "score"),
  element("div", { class: "bar", style: `width: ${Math.min(100, Math.round(100 * row.score))}%` }),
  line(detail, "soft"),
];

function highlighted(sentence, phrase) {
  const at = phrase ? sentence.indexOf(phrase) : -1;
  if (at < 0) return sentence;
  const before = sentence.slice(0, at), after = sentence.slice(at + phrase.length);
  return [
    before.length > 160 ? "…" + before.slice(-140) : before,
    element("mark", {}, phrase),
    after.length > 160 ? after.slice(0, 140) + "…" : after,
  ];
}

const example = (row) => ["ja", "en"].map((side) => line(highlighted(row[`${side}_example`], row[`${side}_seen_as`]), "example", side));

const MIN_SCORE = { label: "Any score", options: () => ["0.5", "0.6", "0.7", "0.8", "0.9"], name: (value) => `Score ${value} and up`, test: (row, value) => +row.score >= +value };
const anyOf = (label, values) => ({
  label,
  options: (rows) => [...new Set(rows.flatMap(values))].filter(Boolean).sort(),
  test: (row, value) => values(row).includes(value),
});
const newness = (row) => [row.in_dictionary === "yes" ? "In the dictionary" : "Not in the dictionary", { known: "In your glossary", conflict: "Conflicts with your glossary" }[row.termbase] ?? "Not in your glossary"];

const VIEWS = {
  "terms.tsv": {
    label: "Glossary",
    searched: ["ja", "en", "variants", "reading"],
    filters: [
      anyOf("Any kind", (row) => [row.kind]),
      anyOf("Any category", (row) => list(row.categories).flatMap((pair) => pair.split(" = "))),
      anyOf("New or known", newness),
      MIN_SCORE,
    ],
    columns: [
      ["Japanese", 16, (row) => [line(row.ja, "term", "ja"), row.reading !== row.ja && line(row.reading, "soft", "ja"), line(row.variants && `also ${list(row.variants).join("、")}`, "soft", "ja")]],
      ["English", 19, (row) => [
        line(row.en, "term"),
        tag(row.kind),
        row.in_dictionary === "no" && tag("not in dictionary", "good"),
        row.termbase === "known" && tag("in your glossary"),
        row.termbase === "conflict" && tag("conflicts with your glossary", "bad"),
      ]],
      ["Score", 8, (row) => score(row, `seen ${number(row.count)}×`)],
      ["Example", 57, (row) => [...example(row), line([`${row.ja_id} = ${row.en_id}`, list(row.categories)[0]].filter(Boolean).join(" · "), "soft", "ja")]],
    ],
  },
  "documents.tsv": {
    label: "Document pairs",
    searched: ["ja", "en", "ja_title", "en_title", "ja_date", "en_date"],
    filters: [MIN_SCORE],
    columns: [
      ...[["Japanese", "ja"], ["English", "en"]].map(([heading, side]) => [heading, 46, (row) => [
        line(row[`${side}_title`], "", side),
        line([row[side], row[`${side}_date`]].filter(Boolean).join(" · "), "soft"),
      ]]),
      ["Score", 8, (row) => score(row)],
    ],
  },
  "categories.tsv": {
    label: "Category pairs",
    searched: ["ja", "en", "shared_terms"],
    filters: [MIN_SCORE],
    picture: drawTrees,
    columns: [
      ...[["Japanese", "ja"], ["English", "en"]].map(([heading, side]) => [heading, 25, (row) => [
        line(row[side], "term", side),
        line(`${number(row[`${side}_documents`])} documents${+row[`${side}_predicted`] ? `, ${number(row[`${side}_predicted`])} more predicted` : ""}`, "soft"),
      ]]),
      ["Score", 10, (row) => score(row, `${number(row.pairs)} pairs`)],
      ["Shared terms and example documents", 40, (row) => [
        line(list(row.shared_terms).join(", "), "example"),
        line(list(row.ja_examples).map((id, place) => `${id} = ${list(row.en_examples)[place]}`).join(", "), "soft"),
      ]],
    ],
  },
  "predicted.tsv": {
    label: "Predicted categories",
    optional: true,
    searched: ["id", "title", "category"],
    filters: [anyOf("Any category", (row) => [row.category]), MIN_SCORE],
    columns: [
      ["Document without a category", 62, (row) => [line(row.title, "", row.language), line(row.id, "soft")]],
      ["Predicted", 30, (row) => line(row.category, "term", row.language)],
      ["Score", 8, (row) => score(row)],
    ],
  },
};

// Both trees, facing each other, with a line for each match. A large tree shows its matched branches only.
function drawTrees(allMatches, tables) {
  const ROW = 24, WIDTH = 1200, INDENT = 20, LABEL = 400, MOST = 60;
  const matches = allMatches.slice(0, MOST);
  const parentOf = (name) => name.split("/").slice(0, -1).join("/");
  const places = {}, shapes = [];
  const trees = ["ja", "en"].map((side) => {
    const nodes = tables["category-trees.tsv"].filter((node) => node.language === side);
    const isShown = (node) => matches.some((match) => `${match[side]}/`.startsWith(`${node.category}/`));
    const key = (node) => node.category.replaceAll("/", "\0");
    return [side, (nodes.length > MOST ? nodes.filter(isShown) : nodes).sort((a, b) => (key(a) < key(b) ? -1 : 1))];
  });
  const height = ROW * (Math.max(...trees.map(([, nodes]) => nodes.length)) + 1);
  for (const [side, nodes] of trees) {
    const x = (offset) => (side === "ja" ? 20 + offset : WIDTH - LABEL + offset);
    places[side] = new Map();
    nodes.forEach((node, row) => {
      const parts = node.category.split("/"), left = INDENT * Math.min(parts.length - 1, 6);
      const y = ((row + 1) * height) / (nodes.length + 1), above = places[side].get(parentOf(node.category));
      const name = parts.at(-1), room = side === "ja" ? 20 : 42;
      places[side].set(node.category, y);
      if (above) shapes.push(element("path", { class: "branch", d: `M${x(left - 13)} ${above + 8}V${y}h9` }));
      const isMatched = matches.some((match) => match[side] === node.category);
      shapes.push(element("text", { x: x(left), y: y + 4, lang: side, class: isMatched ? "" : "unmatched" },
        name.length > room ? name.slice(0, room - 1) + "…" : name, element("tspan", { dx: 6 }, number(node.documents))));
    });
  }
  for (const match of matches) {
    const from = places.ja.get(match.ja), to = places.en.get(match.en), [left, right] = [LABEL - 60, WIDTH - LABEL - 8];
    shapes.push(element("path", { class: "match", "stroke-width": 0.5 + 3 * match.score ** 2, d: `M${left} ${from}C${WIDTH / 2} ${from} ${WIDTH / 2} ${to} ${right} ${to}` },
      element("title", {}, `${match.ja} = ${match.en}`)));
  }
  return matches.length && element("svg", { class: "trees", viewBox: `0 0 ${WIDTH} ${height}`, role: "img", "aria-label": "Both category trees and their matches" }, shapes);
}
