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
  node.append(...children.flat(4).filter(Boolean));
  return node;
}

const list = (cell) => (cell ? cell.split(SEPARATOR) : []);
const number = (value) => Number(value).toLocaleString("en");
const line = (text, kind, lang = "en") => text && element("p", { class: kind, lang }, text);
const tag = (text, tone = "") => element("span", { class: `tag ${tone}` }, text);
const percent = (value) => `${Math.round(100 * value)}%`;
const score = (row, ...details) => row.score && [
  line(Number(row.score).toFixed(2), "score"),
  element("div", { class: "bar", style: `width: ${Math.min(100, Math.round(100 * row.score))}%` }),
  details.map((detail) => line(detail, "soft")),
];

const SCRIPTS = [/[\p{Script=Latin}\d]/u, /\p{Script=Han}/u, /[\p{Script=Katakana}ー]/u];
const runsOn = (first = "", second = "") => SCRIPTS.some((script) => script.test(first) && script.test(second));

// Where a phrase stands in a text, and how many of its ends run on into a longer word: tea in steam, 寺 in 清水寺.
function occurrences(text, phrase) {
  const found = [];
  for (let at = phrase ? text.indexOf(phrase) : -1; at >= 0; at = text.indexOf(phrase, at + phrase.length)) {
    found.push({ at, overrun: runsOn(text[at - 1], phrase[0]) + runsOn(phrase.at(-1), text[at + phrase.length]) });
  }
  const least = Math.min(...found.map(({ overrun }) => overrun));
  return found.filter(({ overrun }) => overrun === least).map(({ at }) => at);
}

function allMarked(text, phrase) {
  const starts = occurrences(text, phrase);
  const parts = starts.flatMap((at, place) => [text.slice(place ? starts[place - 1] + phrase.length : 0, at), element("mark", {}, phrase)]);
  return [...parts, text.slice(starts.length ? starts.at(-1) + phrase.length : 0)];
}

// A long sentence is cut round the phrase, with a button for the rest.
function highlighted(sentence, phrase) {
  const [at] = occurrences(sentence, phrase);
  if (at === undefined) return sentence;
  const rest = (text) => element("button", { class: "rest", "aria-label": "Show the whole sentence", onclick: ({ target }) => target.replaceWith(text) }, "…");
  const before = sentence.slice(0, at);
  const after = sentence.slice(at + phrase.length);
  return [
    before.length > 160 ? [rest(before.slice(0, -140)), before.slice(-140)] : before,
    element("mark", {}, phrase),
    after.length > 160 ? [after.slice(0, 140), rest(after.slice(140))] : after,
  ];
}

function example(row) {
  if (row.isCutShort) return line("The example is in terms.tsv, and in `taiyaku review`.", "soft");
  const sentence = (side) => line(highlighted(row[`${side}_example`] ?? "", row[`${side}_seen_as`]), "example", side);
  const field = list(row.categories)[0];
  const definitions = ["ja", "en"].map((side) => line(row[`${side}_definition`] && `Definition: ${row[`${side}_definition`]}`, "soft", side));
  if (row.evidence === "collections") {
    const typical = ["ja", "en"].map((side) => [sentence(side), line(row[`${side}_source`], "soft", side)]);
    return [tag("typical sentences, not translations of each other"), ...typical, ...definitions];
  }
  const documents = row.ja_source && `${row.ja_source} = ${row.en_source}`;
  return [sentence("ja"), sentence("en"), line([documents, field].filter(Boolean).join(" · "), "soft", "ja"), ...definitions];
}

function conceptMates(row) {
  const mates = (page.concepts.get(row.concept) ?? []).filter((own) => own !== row);
  const shown = mates.slice(0, 4).map((own) => (own.ja === row.ja ? own.en : own.en === row.en ? own.ja : `${own.ja} = ${own.en}`));
  return line(mates.length && `same concept: ${shown.join(", ")}${mates.length > 4 ? ", …" : ""}`, "soft concept", "ja");
}

const newness = (row) => [
  row.in_dictionary === "no" && tag("not in dictionary", "good"),
  row.termbase === "known" && tag("in your glossary"),
  row.termbase === "conflict" && tag("conflicts with your glossary", "bad"),
];
const term = (side) => (row) => line(row[side], "term", side);
const LANGUAGES = { ja: "Japanese", en: "English", zh: "Chinese" };

const distinct = (values) => [...new Set(values)].filter(Boolean).sort();
const lineage = (path) => path.split("/").map((_, depth, parts) => parts.slice(0, depth + 1).join("/"));
const categoriesIn = (cell) => list(cell).flatMap((pair) => pair.split(" = ")).flatMap((name) => lineage(name.replace(/ \(predicted\)$/, "")));
const categoryCell = (row) => row.categories ?? row.category ?? "";
const isUndecided = (row) => !row.status && !row.usage;

const FILTERS = {
  core: {
    label: "Core and the rest",
    options: { yes: "Core" },
    initial: "yes",
    suits: (rows) => rows.some((row) => row.core === "yes"),
    test: (row) => row.core !== "no" || row.status === "accepted",
  },
  kind: { label: "Any kind", options: (rows) => distinct(rows.map((row) => row.kind)), test: (row, kind) => row.kind === kind },
  category: {
    label: "Any category",
    options: (rows) => distinct(distinct(rows.map(categoryCell)).flatMap(categoriesIn)),
    test: (row, name) => categoryCell(row).includes(name) && categoriesIn(categoryCell(row)).includes(name),
  },
  newness: {
    label: "New or known",
    options: { new: "Not in your glossary", unlisted: "In no dictionary", known: "In your glossary", conflict: "Conflicts with your glossary" },
    test: ({ termbase = "new", in_dictionary }, wanted) => (wanted === "unlisted" ? termbase === "new" && in_dictionary !== "yes" : termbase === wanted),
  },
  min_score: {
    label: "Any score",
    options: Object.fromEntries(["0.5", "0.6", "0.7", "0.8", "0.9"].map((value) => [value, `Score ${value} and up`])),
    test: (row, least) => Number(row.score ?? 1) >= Number(least),
  },
  min_probability: {
    label: "However likely",
    options: Object.fromEntries(["0.5", "0.7", "0.9"].map((value) => [value, `${percent(value)} likely and up`])),
    test: (row, least) => Number(row.probability ?? 1) >= Number(least),
  },
  status: {
    label: "Any status",
    options: { undecided: "Undecided", accepted: "Accepted", rejected: "Rejected", preferred: "Preferred", forbidden: "Forbidden" },
    test: (row, wanted) => (wanted === "undecided" ? isUndecided(row) : [row.status, row.usage].includes(wanted)),
  },
};

const keywordView = (side) => ({
  label: `${LANGUAGES[side]} keywords`,
  sides: [side, "en"],
  legend: "The score estimates the probability that the two keywords translate each other.",
  filters: [...(side === "ja" ? ["newness"] : []), "min_score"],
  columns: [
    [LANGUAGES[side], 26, term(side)],
    ["English", 30, (row) => [line(row.en, "term"), ...newness(row)]],
    ["Score", 10, (row) => score(row, `linked ${number(row.count)}×`)],
    ["Word links and an example record", 34, (row) => [line(row.words, "example", side), line(row.id, "soft")]],
  ],
});

function exampleDocuments(row) {
  const [ja, en] = [list(row.ja_examples), list(row.en_examples)];
  if (Number(row.pairs)) return ja.map((id, place) => `${id} = ${en[place]}`).join(", ");
  return ja.length && `No documents are paired. Typical ones: ${ja.join(", ")} in Japanese; ${en.join(", ")} in English`;
}

const VIEWS = {
  "terms.tsv": {
    label: "Glossary",
    sides: ["ja", "en"],
    legend: `“Likely” is the probability that the translation is right. Termhood is how far the authors treat it as a term of
      their field. The score, which sets the order, is the two multiplied, and a little less where no sentence pair shows the
      entry. The core is the best concepts, as many as one person can review; a search covers all the rest too.`,
    filters: ["core", "kind", "category", "newness", "min_probability"],
    columns: [
      ["Japanese", 16, (row) => [line(row.ja, "term", "ja"), row.reading !== row.ja && line(row.reading, "soft", "ja"), line(row.variants && `also ${list(row.variants).join("、")}`, "soft", "ja")]],
      ["English", 19, (row) => [line(row.en, "term"), row.kind && tag(row.kind), ...newness(row), conceptMates(row)]],
      ["Score", 11, (row) => score(row, `${percent(row.probability)} likely`, row.termhood && `termhood ${Number(row.termhood).toFixed(2)}`, `seen ${number(row.count)}×`)],
      ["Example", 54, example],
    ],
  },
  "keywords.ja-en.tsv": keywordView("ja"),
  "keywords.zh-en.tsv": keywordView("zh"),
  "pivot.tsv": {
    label: "Japanese-Chinese",
    sides: ["ja", "zh"],
    legend: "The score estimates the probability that the Japanese and the Chinese translate each other.",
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
    legend: "The score estimates the probability that the two documents report the same thing.",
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
    legend: "The score is how far the two categories share paired documents, or failing that, their vocabulary.",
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
        line(exampleDocuments(row), "soft"),
      ]],
    ],
  },
  "predicted.tsv": {
    label: "Predicted categories",
    legend: "The score estimates the probability that the document belongs in the category.",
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
