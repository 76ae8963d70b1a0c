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
  node.append(...children.flat(2).filter(Boolean));
  return node;
}

const list = (cell) => (cell ? cell.split(SEPARATOR) : []);
const number = (value) => Number(value).toLocaleString("en");
const line = (text, kind, lang = "en") => text && element("p", { class: kind, lang }, text);
const tag = (text, tone = "") => element("span", { class: `tag ${tone}` }, text);
const score = (row, detail) => row.score && [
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

const example = (row) => ["ja", "en"].map((side) => line(highlighted(row[`${side}_example`] ?? "", row[`${side}_seen_as`]), "example", side));
const newness = (row) => [
  row.in_dictionary === "no" && tag("not in dictionary", "good"),
  row.termbase === "known" && tag("in your glossary"),
  row.termbase === "conflict" && tag("conflicts with your glossary", "bad"),
];
const term = (side) => (row) => line(row[side], "term", side);
const LANGUAGES = { ja: "Japanese", en: "English", zh: "Chinese" };

// Without `options`, a filter offers the values that the table has.
const FILTERS = {
  kind: { label: "Any kind" },
  category: { label: "Any category" },
  newness: {
    label: "New or known",
    options: { new: "Not in your glossary", unlisted: "In no dictionary", known: "In your glossary", conflict: "Conflicts with your glossary" },
  },
  min_score: { label: "Any score", options: Object.fromEntries(["0.5", "0.6", "0.7", "0.8", "0.9"].map((value) => [value, `Score ${value} and up`])) },
  status: {
    label: "Any status",
    options: { undecided: "Undecided", accepted: "Accepted", rejected: "Rejected", preferred: "Preferred", forbidden: "Forbidden" },
  },
};

const keywordView = (side) => ({
  label: `${LANGUAGES[side]} keywords`,
  sides: [side, "en"],
  searched: [side, "en"],
  filters: [...(side === "ja" ? ["newness"] : []), "min_score"],
  columns: [
    [LANGUAGES[side], 26, term(side)],
    ["English", 30, (row) => [line(row.en, "term"), ...newness(row)]],
    ["Score", 10, (row) => score(row, `linked ${number(row.count)}×`)],
    ["Word links and an example record", 34, (row) => [line(row.words, "example", side), line(row.id, "soft")]],
  ],
});

const VIEWS = {
  "terms.tsv": {
    label: "Glossary",
    sides: ["ja", "en"],
    searched: ["ja", "en", "variants", "reading"],
    filters: ["kind", "category", "newness", "min_score"],
    columns: [
      ["Japanese", 16, (row) => [line(row.ja, "term", "ja"), row.reading !== row.ja && line(row.reading, "soft", "ja"), line(row.variants && `also ${list(row.variants).join("、")}`, "soft", "ja")]],
      ["English", 19, (row) => [line(row.en, "term"), row.kind && tag(row.kind), ...newness(row)]],
      ["Score", 8, (row) => score(row, `seen ${number(row.count)}×`)],
      ["Example", 57, (row) => [...example(row), line([row.ja_id && `${row.ja_id} = ${row.en_id}`, list(row.categories)[0]].filter(Boolean).join(" · "), "soft", "ja")]],
    ],
  },
  "keywords.ja-en.tsv": keywordView("ja"),
  "keywords.zh-en.tsv": keywordView("zh"),
  "pivot.tsv": {
    label: "Japanese-Chinese",
    sides: ["ja", "zh"],
    searched: ["ja", "zh", "en"],
    filters: ["min_score"],
    columns: [
      ["Japanese", 28, term("ja")],
      ["Chinese", 28, term("zh")],
      ["Score", 10, (row) => score(row)],
      ["English bridge", 34, (row) => row.en && [line(row.en), line(`linked ${number(row.ja_count)}× to the Japanese, ${number(row.zh_count)}× to the Chinese`, "soft")]],
    ],
  },
  "documents.tsv": {
    label: "Document pairs",
    searched: ["ja", "en", "ja_title", "en_title", "ja_date", "en_date"],
    filters: ["min_score"],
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
    sides: ["ja", "en"],
    filters: ["min_score"],
    columns: [
      ...[["Japanese", "ja"], ["English", "en"]].map(([heading, side]) => [heading, 25, (row) => [
        line(row[side], "term", side),
        row.score && line(`${number(row[`${side}_documents`])} documents${+row[`${side}_predicted`] ? `, ${number(row[`${side}_predicted`])} more predicted` : ""}`, "soft"),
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
    filters: ["category", "min_score"],
    columns: [
      ["Document without a category", 62, (row) => [line(row.title, "", row.language), line(row.id, "soft")]],
      ["Predicted", 30, (row) => line(row.category, "term", row.language)],
      ["Score", 8, (row) => score(row)],
    ],
  },
};
