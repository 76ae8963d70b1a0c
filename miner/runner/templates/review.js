// Judging. A key acts on the page at once; its save waits in line, so quick typing loses nothing.

const review = { place: 0, queue: Promise.resolve(), unsaved: 0, keys: Promise.resolve(), waiting: 0, awaitsDialog: false, merging: null };

const pairOf = (row) => VIEWS[page.name].sides.map((side) => row[side]);
const entryOf = (row) => row.entry ?? pairOf(row).join("\t");
const selected = () => page.rows[review.place];
const aboutRow = (row) => {
  const { status = "", usage = "", side = "", note = "" } = row;
  return { table: page.name, pair: pairOf(row), entry: entryOf(row), seen: { status, usage, side, note } };
};

function tell(text, tone = "") {
  $("#saved").value = text;
  $("#saved").className = tone;
}

// It stays until it is dismissed, since the next key would wipe it from the status line.
function showProblem(text) {
  const note = element("p", { class: "note" }, text, " ", element("button", { class: "button", onclick: () => note.remove() }, "Dismiss"));
  $("#problems").append(note);
}

function select(place, scroll = true) {
  $("tr[aria-selected]")?.removeAttribute("aria-selected");
  review.place = Math.max(0, Math.min(place, page.rows.length - 1));
  const row = $("tbody").rows[review.place];
  row?.setAttribute("aria-selected", true);
  if (scroll) row?.scrollIntoView({ block: "nearest" });
  clearTimeout(review.timer); // Browsers limit how often the address may change.
  review.timer = setTimeout(remember, 150);
}

function move(step) {
  let place = review.place + step;
  if (place >= page.rows.length && !$(".more").hidden) drawMore().catch(page.source.onError);
  while (page.rows[place]?.isHidden) place += step;
  if (page.rows[place]) select(place);
}

function goTo(entry) {
  const row = page.all.find((own) => !own.isHidden && entryOf(own) === entry);
  if (row && !page.rows.includes(row)) {
    page.rows.unshift(row);
    $("tbody").prepend(drawRow(row));
    recount();
  }
  if (row) select(page.rows.indexOf(row));
}

// Brings in what has been decided, here or anywhere else.
async function catchUp() {
  const { name } = page;
  const rows = await fetchChanges(name, () => !review.unsaved);
  if (name !== page.name) return;
  if (!rows) return openTab(name, remembered());
  await completeRows(name, rows.filter((row) => page.rows.includes(row)));
  if (!rows.length) return;
  const before = page.concepts;
  groupConcepts();
  const isRegrouped = (row) => before.get(row.concept)?.length !== page.concepts.get(row.concept)?.length;
  redraw([...rows, ...page.rows.filter(isRegrouped)]);
  recount();
}

function inLine(work) {
  const done = review.queue.then(work);
  review.queue = done.catch(() => {});
  return done;
}

// Resolves with the server's answer, in which `problem` says what was not saved.
function send(path, body, { takeBack = () => {}, isInDialog = false } = {}) {
  review.unsaved += 1;
  tell("Saving…");
  return inLine(async () => {
    const answer = await call(path, {}, body).catch((error) => ({ changes: [], conflicts: [error.message], entries: [] }));
    review.unsaved -= 1;
    answer.problem = answer.conflicts.length ? `Not saved: ${answer.conflicts.join("; ")}` : "";
    if (answer.problem) takeBack();
    if (answer.problem && !isInDialog) showProblem(answer.problem);
    tell(answer.problem || `Saved: ${answer.changes.join("; ") || "nothing had to change"}`, answer.problem && "bad");
    if (!review.unsaved) await catchUp().catch(() => {});
    return answer;
  });
}

function mark(row, marks) {
  const table = tables[page.name];
  const before = { ...row };
  const request = { ...aboutRow(row), ...marks };
  const show = (values) => { setRow(table, row, values); redraw([row]); };
  show({ ...row, ...marks, forbids: marks.side ?? row.forbids });
  send("decide", { requests: [request] }, { takeBack() { show(before); table.state = ""; } });
}

async function undo(number = null) {
  const { changes, entries, problem } = await send("undo", { number });
  if (!problem) tell(entries.length ? `Undone: ${changes.join("; ")}` : "Nothing to undo in this tab. History has every action.");
  if (entries.length === 1) goTo(entries[0]);
}

function amend(heading, focus, row) {
  let about = aboutRow(row);
  edit(heading, row, focus, async (change) => {
    const { problem } = await send("decide", { requests: [{ ...about, ...change }] }, { isInDialog: true });
    about = aboutRow(row); // The conflict has been shown, so a second Save is meant.
    if (!problem && change.edited) goToPair(change.edited);
    return problem && $("#stopped").hidden ? `${problem}. Save again to replace it.` : problem;
  });
}

function goToPair(pair) {
  const wanted = pair.map((term) => term.trim().replace(/\s+/g, " ")).join("\t");
  const row = page.all.find((own) => !own.isHidden && pairOf(own).join("\t") === wanted);
  if (row) goTo(entryOf(row));
}

function add() {
  edit("Add an entry", {}, "first", async ({ edited, note = "" }) => {
    const request = { table: page.name, pair: edited, adds: true, status: "accepted", note };
    const { problem } = await send("decide", { requests: [request] }, { isInDialog: true });
    goToPair(edited);
    return problem;
  });
}

function merge(row) {
  const first = review.merging;
  review.merging = first ? null : row;
  if (!row.concept) return tell("Only the glossary has concepts");
  if (!first || !page.all.includes(first)) return tell(`Go to the entry that ${pairOf(row).join(" = ")} belongs with, and press m again`);
  if (first.concept === row.concept) return tell("They are one concept already");
  const members = page.concepts.get(first.concept);
  send("decide", { requests: members.map((own) => ({ ...aboutRow(own), joins: entryOf(row) })) });
}

function forbidOtherTerm(row) {
  const [first, second] = VIEWS[page.name].sides;
  mark(row, { usage: "forbidden", side: row.usage === "forbidden" && row.forbids === first ? second : first });
}

const onRow = (action) => () => selected() && !selected().isHidden && action(selected());
const judge = (status) => onRow((row) => { mark(row, { status }); move(1); });
const toggle = (usage) => onRow((row) => mark(row, { usage: row.usage === usage ? "" : usage, side: "" }));

// After one that `waits`, keys are held back until it is done. After one that `opens` a dialog, they are text.
const ACTIONS = {
  j: { label: "Next", run: () => move(1) },
  k: { label: "Previous", run: () => move(-1) },
  a: { label: "Accept", run: judge("accepted") },
  r: { label: "Reject", run: judge("rejected") },
  e: { label: "Edit", run: onRow((row) => amend("Edit entry", "second", row)), opens: true },
  n: { label: "Note", run: onRow((row) => amend("Note", "note", row)), opens: true },
  p: { label: "Preferred", run: toggle("preferred") },
  f: { label: "Forbidden", run: toggle("forbidden") },
  o: { label: "Forbid other term", run: onRow(forbidOtherTerm) },
  c: { label: "Clear", run: onRow((row) => mark(row, { status: "", usage: "", side: "" })) },
  m: { label: "Merge", run: onRow(merge) },
  s: { label: "Split", run: onRow((row) => row.concept && send("decide", { requests: [{ ...aboutRow(row), joins: entryOf(row) }] })) },
  u: { label: "Undo", run: () => undo(), waits: true },
  h: { label: "History", run: () => inLine(() => showHistory(selected())), waits: true, opens: true },
  v: { label: "Sentences", run: onRow(showConcordance), waits: true, opens: true },
  d: { label: "Documents", run: onRow(showDocuments), waits: true, opens: true },
  "+": { label: "Add", run: add, opens: true },
};

function act({ run, waits, opens }) {
  if (review.awaitsDialog) return;
  if (!review.waiting && !waits) return run();
  review.waiting += 1;
  review.awaitsDialog = Boolean(opens);
  review.keys = review.keys.then(async () => {
    const running = run();
    if (waits) await running;
  }).catch(page.source.onError).finally(() => {
    review.waiting -= 1;
    if (opens) review.awaitsDialog = false;
  });
}

addEventListener("keydown", (event) => {
  if (isComposing(event) || $("dialog[open]") || !page.name) return;
  // Not any input: the editor's keeps the focus for a moment after it has closed.
  if (event.target.matches("#filters input")) return ["Enter", "Escape"].includes(event.key) && event.target.blur();
  if (event.ctrlKey || event.metaKey || event.altKey || (event.target.matches("select") && event.key.length > 1)) return;
  const action = ACTIONS[{ ArrowDown: "j", ArrowUp: "k" }[event.key] ?? event.key.toLowerCase()];
  if (!action && event.key !== "/") return;
  event.preventDefault();
  if (action) act(action);
  else $("#filters input").select();
});
addEventListener("focus", () => page.name && inLine(catchUp).catch(() => {}));
addEventListener("beforeunload", (event) => review.unsaved && event.preventDefault());
$("#view").addEventListener("click", ({ target }) => target.closest("tbody tr") && select(target.closest("tr").sectionRowIndex, false));
$("#view").addEventListener("dblclick", ({ target }) => target.closest("tbody tr") && act(ACTIONS.d));
// A button that kept the focus would be pressed again by the space that is meant to scroll.
$("#actions").append(...Object.entries(ACTIONS).map(([key, action]) =>
  element("button", { tabindex: -1, onmousedown: (event) => event.preventDefault(), onclick: () => act(action) }, element("kbd", {}, key), action.label)));

const TONES = { accepted: "good", preferred: "good", rejected: "bad", forbidden: "bad" };

function decision(row) {
  const forbidden = row.usage === "forbidden" && page.name !== "categories.tsv" && (row.forbids || VIEWS[page.name].sides[1]);
  return [
    [row.status, row.usage].map((name) => name && tag(name, `decided ${TONES[name]}`)),
    forbidden && line(`Do not use ${row[forbidden]}`, "soft", forbidden),
    line(row.note, "soft", "ja"),
    row.inherited && line(`as decided for ${row.inherited}`, "soft", "ja"),
  ];
}

const onError = (error) => tell(error.message, "bad");

start({
  filters: ["status"],
  columns: [["Decision", 14, decision]],
  tabs: () => call("tabs"),
  load: (name) => inLine(() => loadTable(name)),
  complete: (name, rows) => completeRows(name, rows).catch(onError),
  catchUp: () => inLine(catchUp).catch(onError),
  position: () => (selected() ? { at: entryOf(selected()), place: review.place } : {}),
  onFiltered(state) {
    const place = page.rows.findIndex((row) => entryOf(row) === state?.get("at"));
    select(place < 0 ? Number(state?.get("place") ?? 0) : place, Boolean(state));
    if (!state) this.catchUp();
  },
  onMore: (first) => select(first),
  onError,
}).catch(onError);
