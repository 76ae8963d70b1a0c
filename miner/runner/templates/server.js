// The review's tables, as the server has them: the mined rows, and over them what the decisions make of each.

const TAB = (sessionStorage.tab ??= String(Math.random()).slice(2));
const tables = {};

async function call(path, parameters = {}, body = undefined) {
  const request = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify({ tab: TAB, ...body }) };
  const response = await fetch(`${path}?${new URLSearchParams(parameters)}`, request).catch(() => null);
  const hasStopped = !response || response.status === 404;
  $("#stopped").hidden = !hasStopped;
  if (hasStopped) throw new Error("taiyaku review has stopped");
  if (!response.ok) throw new Error((await response.json().catch(() => ({}))).error ?? response.statusText);
  return response.json();
}

async function loadTable(name) {
  const { version, text } = await call("table", { table: name });
  const rows = parse(text);
  // `mined` keeps what a row was before it was decided. `loose` has the entries that were not mined, by id.
  tables[name] = { version, rows, places: [...rows], state: "", mined: new Map(), loose: new Map() };
  await fetchChanges(name);
  return rows;
}

// A row keeps its object for good, so it stays in its place on the page.
function setRow(table, row, values) {
  if (!table.mined.has(row)) table.mined.set(row, { ...row });
  const kept = { place: row.place };
  for (const key of Object.keys(row)) delete row[key];
  Object.assign(row, values, kept);
  folded.delete(row);
}

function rowAt(table, slot, values) {
  if (typeof slot === "number") return table.places[slot];
  if (!table.loose.has(slot)) {
    table.loose.set(slot, { isHidden: true });
    if (values.status === "accepted") table.rows.unshift(table.loose.get(slot));
    else table.rows.push(table.loose.get(slot));
  }
  return table.loose.get(slot);
}

// Returns the rows that changed, or null if the table has been mined again. `isWanted` may call it off.
async function fetchChanges(name, isWanted = () => true) {
  const table = tables[name];
  const { version, state, isWhole, changed, gone } = await call("changes", { table: name, tab: TAB, state: table.state });
  if (version !== table.version) return null;
  if (!isWanted()) return [];
  table.state = state;
  const restored = isWhole ? [...table.mined.keys()] : gone.map((slot) => rowAt(table, slot, {}));
  for (const row of restored) setRow(table, row, table.mined.get(row));
  const updated = changed.map(([slot, values]) => {
    const row = rowAt(table, slot, values);
    setRow(table, row, values ? { ...values, isComplete: true } : { ...row, isHidden: true });
    return row;
  });
  return [...restored, ...updated];
}

async function completeRows(name, rows) {
  const lacking = rows.filter((row) => !row.isComplete && row.place !== undefined);
  for (let start = 0; start < lacking.length; start += 500) {
    const batch = lacking.slice(start, start + 500);
    const found = await call("details", [["table", name], ...batch.map((row) => ["place", row.place])]);
    batch.forEach((row, at) => {
      const long = { ...found[at], isComplete: true };
      for (const own of [row, tables[name].mined.get(row)]) if (own) Object.assign(own, { ...long, ...own });
    });
  }
}
