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

let trees = [];

start({
  tabs: () => Object.fromEntries(Object.entries(packed).map(([name, { size }]) => [name, size])),
  async load(name) {
    if (name === "categories.tsv") trees = await unpack(packed["category-trees.tsv"].rows);
    return unpack(packed[name].rows);
  },
  async complete(name, rows) {
    const { details, block } = packed[name];
    for (const row of details.length ? rows : []) {
      const part = details[Math.floor(row.place / block)];
      Object.assign(row, part ? (await unpack(part))[row.place % block] : { isCutShort: true }, { place: row.place });
    }
  },
  picture: (name, found) => name === "categories.tsv" && drawTrees(found, trees),
});
