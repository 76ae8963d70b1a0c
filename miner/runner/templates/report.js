// The report's source: result files that the page carries, compressed.

const packed = JSON.parse($("#tables").textContent);
const unpacked = new Map();

function unpack(base64) {
  if (!unpacked.has(base64)) {
    const text = atob(base64);
    const bytes = new Uint8Array(text.length);
    for (let place = 0; place < text.length; place++) bytes[place] = text.charCodeAt(place);
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    unpacked.set(base64, new Response(stream).text().then(parse));
  }
  return unpacked.get(base64);
}

// The page is drawn from each table's first rows while the browser is still reading the rest.
const tails = new Promise((resolve) => addEventListener("DOMContentLoaded", () => setTimeout(() => resolve(JSON.parse($("#tails").textContent)))));
const wholes = {};
let trees = [];

async function whole(name) {
  const rows = await unpack(packed[name].rows);
  if (rows.length < packed[name].size) {
    for (const row of await unpack((await tails)[name].rows)) rows.push(Object.assign(row, { place: rows.length }));
  }
  return rows;
}

start({
  tabs: () => Object.fromEntries(Object.entries(packed).map(([name, { size }]) => [name, size])),
  async load(name) {
    if (name === "categories.tsv") trees = await (wholes.trees ??= whole("category-trees.tsv"));
    return unpack(packed[name].rows);
  },
  loadRest: (name) => (wholes[name] ??= whole(name)),
  async complete(name, rows) {
    const { details, block } = packed[name];
    for (const row of details.length ? rows : []) {
      const number = Math.floor(row.place / block);
      const part = details[number] ?? (await tails)[name].details[number - details.length];
      Object.assign(row, part ? (await unpack(part))[row.place % block] : { isCutShort: true }, { place: row.place });
    }
  },
  picture: (name, found) => name === "categories.tsv" && drawTrees(found, trees),
});
