// Both trees, facing each other, with a line for each match. A large tree shows its matched branches only.
function drawTrees(allMatches, allNodes) {
  const ROW = 24, WIDTH = 1200, INDENT = 20, LABEL = 400, MOST = 60;
  const matches = allMatches.slice(0, MOST);
  const parentOf = (name) => name.split("/").slice(0, -1).join("/");
  const places = {}, shapes = [];
  const trees = ["ja", "en"].map((side) => {
    const nodes = allNodes.filter((node) => node.language === side);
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
