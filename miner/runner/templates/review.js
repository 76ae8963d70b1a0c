// The review's source, and judging. Actions run one after another, so quick typing loses none.

const review = { place: 0, undos: [], queue: Promise.resolve() };

async function call(path, parameters = {}, body = undefined) {
  const request = body && { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`/${path}?${new URLSearchParams(parameters)}`, request).catch(() => {
    throw new Error("taiyaku review has stopped. Start it again.");
  });
  if (!response.ok) throw new Error((await response.json().catch(() => ({}))).error ?? response.statusText);
  return response.json();
}

function tell(text, tone = "") {
  $("#saved").value = text;
  $("#saved").className = tone;
}

// A key pressed while a search is under way is meant for its result.
const inTurn = (action) => { review.queue = review.queue.then(() => Promise.allSettled([page.loading])).then(action).catch((error) => tell(`Not saved: ${error.message}`, "bad")); };
const pairOf = (row) => VIEWS[page.name].sides.map((side) => row[side]);

function select(place, scroll = true) {
  $("tr[aria-selected]")?.removeAttribute("aria-selected");
  review.place = Math.max(0, Math.min(place, page.rows.length - 1));
  const row = $("tbody").rows[review.place];
  row?.setAttribute("aria-selected", true);
  if (scroll) row?.scrollIntoView({ block: "nearest" });
}

async function move(step) {
  if (review.place + step >= page.rows.length && !$(".more").hidden) await drawMore();
  select(review.place + step);
}

async function decide(change, isNew = false) {
  const { name, query } = page, place = isNew ? 0 : review.place, before = page.rows[place];
  const { row, undo } = await call("decide", {}, { table: name, pair: isNew ? change.edited : pairOf(before), ...change });
  review.undos.push({ name, undo, identity: isNew ? null : identity(before) });
  tell(`Saved: ${VIEWS[name].sides.map((side) => row[side]).join(" = ")}`);
  if (query !== page.query) return;
  page.source.judged += 1;
  page.rows.splice(place, isNew ? 0 : 1, row);
  if (isNew) $("tbody").prepend(drawRow(row));
  else $("tbody").rows[place].replaceWith(drawRow(row));
  select(place);
}

async function undo() {
  const last = review.undos.at(-1);
  if (!last) return tell("Nothing to undo");
  await call("undo", {}, last.undo);
  review.undos.pop();
  await (last.name === page.name ? applyFilters(Math.max(PAGE, page.rows.length)) : openTab(last.name));
  select(page.rows.findIndex((row) => identity(row) === last.identity));
  tell("Undone");
}

// Resolves once the dialog has closed, with what was typed, or with nothing.
function edit(heading, row, focus) {
  const dialog = $("#editor"), form = dialog.firstElementChild, { sides } = VIEWS[page.name];
  dialog.querySelector("h2").textContent = heading;
  [form.first, form.second].forEach((input, place) => {
    Object.assign(input, { value: row[sides[place]] ?? "", lang: sides[place] });
    input.previousElementSibling.textContent = LANGUAGES[sides[place]];
  });
  const note = (row.note ?? "").replaceAll("\n", " ");
  form.note.value = note;
  form.cancel.onclick = () => dialog.close();
  dialog.showModal();
  form[focus].focus();
  return new Promise((resolve) => {
    form.onsubmit = () => resolve({ edited: [form.first.value, form.second.value], ...(form.note.value !== note && { note: form.note.value }) });
    dialog.onclose = () => dialog.open || resolve();
  });
}

async function showDocuments(row) {
  const sides = ["ja", "en"], ids = sides.map((side) => row[`${side}_id`] ?? list(row[`${side}_examples`])[0]);
  if (!ids.every(Boolean)) return tell("This entry has no documents");
  const found = await Promise.all(sides.map((language, place) => call("document", { language, id: ids[place] })));
  $("#documents div").replaceChildren(...found.map(({ title, text, details }, place) => {
    const phrase = row[`${sides[place]}_seen_as`], sentence = row[`${sides[place]}_example`];
    const marked = (part) => (phrase ? part.split(phrase).flatMap((piece, at) => (at ? [element("mark", {}, phrase), piece] : [piece])) : part);
    const paragraphs = text.split(/\n+/).map((part) => element("p", { class: sentence && part.includes(sentence) ? "cited" : "" }, marked(part)));
    return element("article", { lang: sides[place], tabindex: 0 },
      element("h2", {}, marked(title)), line([ids[place], ...details].filter(Boolean).join(" · "), "soft"), paragraphs);
  }));
  $("#documents").showModal();
  for (const article of document.querySelectorAll("article")) (article.querySelector(".cited mark") ?? article.querySelector("mark"))?.scrollIntoView({ block: "center" });
}

const onRow = (action) => () => page.rows.length && action(page.rows[review.place]);
const judge = (status) => onRow(async () => { await decide({ status }); await move(1); });
const toggle = (usage) => onRow((row) => decide({ usage: row.usage === usage ? "" : usage }));
const amend = (heading, focus) => onRow(async (row) => { const change = await edit(heading, row, focus); if (change) await decide(change); });

const ACTIONS = {
  j: ["Next", () => move(1)],
  k: ["Previous", () => move(-1)],
  a: ["Accept", judge("accepted")],
  r: ["Reject", judge("rejected")],
  e: ["Edit", amend("Edit entry", "second")],
  n: ["Note", amend("Note", "note")],
  p: ["Preferred", toggle("preferred")],
  f: ["Forbidden", toggle("forbidden")],
  c: ["Clear", onRow(() => decide({ status: "", usage: "" }))],
  u: ["Undo", undo],
  d: ["Documents", onRow(showDocuments)],
  "+": ["Add", async () => { const change = await edit("Add an entry", {}, "first"); if (change) await decide({ ...change, status: "accepted" }, true); }],
  "/": ["Search", () => $("#filters input").select()],
};

addEventListener("keydown", (event) => {
  if (event.isComposing || $("dialog[open]")) return;
  if (event.target.matches("input")) return ["Enter", "Escape"].includes(event.key) && event.target.blur();
  if (event.ctrlKey || event.metaKey || event.altKey || (event.target.matches("select") && event.key.length > 1)) return;
  const action = ACTIONS[{ ArrowDown: "j", ArrowUp: "k" }[event.key] ?? event.key.toLowerCase()];
  if (action) {
    event.preventDefault();
    inTurn(action[1]);
  }
});
$("#view").addEventListener("click", ({ target }) => target.closest("tbody tr") && select(target.closest("tr").sectionRowIndex, false));
$("#view").addEventListener("dblclick", ({ target }) => target.closest("tbody tr") && inTurn(ACTIONS.d[1]));
$("#actions").append(...Object.entries(ACTIONS).map(([key, [label, action]]) => element("button", { onclick: () => inTurn(action) }, element("kbd", {}, key), label)));

const TONES = { accepted: "good", preferred: "good", rejected: "bad", forbidden: "bad" };
inTurn(() => start({
  judged: 0,
  filters: ["status"],
  columns: [["Decision", 14, (row) => [[row.status, row.usage].map((mark) => mark && tag(mark, `decided ${TONES[mark]}`)), line(row.note, "soft", "ja")]]],
  tabs: () => call("tabs"),
  options: (table) => call("options", { table }),
  rows: (table, filters, first, last) => call("rows", { table, ...filters, first, last }),
  onDrawn() {
    this.judged = 0;
    select(0, false);
  },
}));
