// The one search of both pages. What it ignores comes from matching.py.

const FOLDING = {{ folding | tojson }};
const IGNORED = new RegExp(FOLDING.ignored, "g");
const BREAKS = new RegExp(FOLDING.breaks);

const asKatakana = (kana) => String.fromCharCode(kana.charCodeAt(0) + 0x60);
const plain = (text) => text.normalize("NFKD").toLowerCase().replace(/[ぁ-ゖ]/g, asKatakana);
const fold = (text) => plain(text).replace(IGNORED, "");
const wordsOf = (text) => text.split(BREAKS).map(fold).filter(Boolean);
const folded = new WeakMap();

// The rows that have every word of the query: the term itself first, then terms with it as a word, then the rest.
function search(rows, query, columns = FOLDING.columns) {
  const words = wordsOf(query);
  if (!words.length) return rows;
  const whole = words.join("");
  const inAnyOrder = [...words].sort().join(" ");

  function closeness(term) {
    if (plain(term) === plain(query).trim()) return 0;
    const own = wordsOf(term);
    if (own.join("") === whole || [...own].sort().join(" ") === inAnyOrder) return 1;
    if (words.every((word) => own.includes(word))) return 2;
    const joined = own.join("");
    return joined.startsWith(whole) || joined.endsWith(whole) ? 3 : 4;
  }

  const ranks = [[], [], [], [], []];
  for (const row of rows) {
    if (!folded.has(row)) folded.set(row, fold(columns.map((column) => row[column] ?? "").join("\t")));
    const text = folded.get(row);
    if (!words.every((word) => text.includes(word))) continue;
    // A single letter matches nearly everything, and is on its way to a word.
    const terms = /^[a-z]$/.test(whole) ? [] : columns.filter((column) => column !== "note").flatMap((column) => list(row[column]));
    ranks[Math.min(4, ...terms.map(closeness))].push(row);
  }
  return ranks.flat();
}
