// The review's dialogs: the editor, the documents, the concordance and the history.

function showDialog(...content) {
  $("#viewer div").replaceChildren(...content);
  if (!$("#viewer").open) $("#viewer").showModal();
}

// It stays open, with the text, until `save` has succeeded. `save` is given only what was changed.
function edit(heading, row, focus, save) {
  const dialog = $("#editor");
  const form = dialog.firstElementChild;
  const { sides } = VIEWS[page.name];
  const before = { terms: sides.map((side) => row[side] ?? ""), note: row.note ?? "" };
  dialog.querySelector("h2").textContent = heading;
  [form.first, form.second].forEach((input, place) => {
    Object.assign(input, { value: before.terms[place], lang: sides[place] });
    input.previousElementSibling.textContent = LANGUAGES[sides[place]];
  });
  form.note.value = before.note;
  form.problem.value = "";
  form.cancel.onclick = () => dialog.close();
  form.onkeydown = (event) => {
    if (!dialog.open || event.key !== "Enter" || event.shiftKey || event.target.matches("button")) return;
    event.preventDefault();
    if (!isComposing(event)) form.requestSubmit();
  };
  form.onsubmit = async (event) => {
    event.preventDefault();
    const terms = [form.first.value, form.second.value];
    const change = {};
    if (terms.some((term, place) => term !== before.terms[place])) change.edited = terms;
    if (form.note.value !== before.note) change.note = form.note.value;
    const problem = await save(change);
    if (problem) form.problem.value = problem;
    else dialog.close();
  };
  dialog.showModal();
  form[focus].focus();
}

// Safari ends the composition before the key that ended it arrives.
const isComposing = (event) => event.isComposing || event.keyCode === 229;

async function showDocuments(row) {
  await completeRows(page.name, [row]);
  const sides = ["ja", "en"];
  const ids = sides.map((side) => row[`${side}_id`] ?? list(row[`${side}_examples`])[0]);
  if (!ids.every(Boolean)) return tell("This entry has no documents");
  const found = await Promise.all(sides.map((language, place) => call("document", { language, id: ids[place] })));
  const articles = found.map(({ title, text, details }, place) => {
    const side = sides[place];
    const phrase = row[`${side}_seen_as`];
    const sentence = row[`${side}_example`];
    const paragraphs = text.split(/\n+/).map((part) => element("p", { class: sentence && part.includes(sentence) ? "cited" : "" }, allMarked(part, phrase)));
    return element("article", { lang: side, tabindex: 0 },
      element("h2", {}, allMarked(title, phrase)), line([ids[place], ...details].filter(Boolean).join(" · "), "soft"), paragraphs);
  });
  const areUnpaired = row.evidence === "collections" || row.pairs === "0";
  showDialog(areUnpaired ? line("Typical documents. They are not translations of each other.", "soft") : "", element("section", { class: "sides" }, articles));
  for (const article of articles) (article.querySelector(".cited mark") ?? article.querySelector("mark"))?.scrollIntoView({ block: "center" });
}

async function showConcordance(row) {
  if (page.name !== "terms.tsv") return tell("Only the glossary has a concordance");
  const articles = await Promise.all([["ja", "en"], ["en", "ja"]].map(async ([side, other]) => {
    const rivals = page.all.filter((own) => !own.isHidden && own[side].toLowerCase() === row[side].toLowerCase());
    const terms = row.kind === "verb-noun" ? [row[side], row[`${side}_seen_as`] || row[side]] : [row[side], ...(side === "ja" ? list(row.variants) : [])];
    const lines = element("ol", {});
    const count = element("p", { class: "soft", lang: "en" });
    const more = element("button", { class: "button", lang: "en" }, "More sentences");
    more.onclick = async () => {
      const found = await call("concordance", [["language", side], ["skip", lines.children.length], ...terms.map((term) => ["term", term])]);
      lines.append(...found.lines.map(({ before, term, after, title, translation }) =>
        element("li", {}, element("p", {}, before, element("mark", {}, term), after), line(translation, "translation", other), line(title, "soft", side))));
      count.textContent = `${number(found.total)} occurrences`;
      more.hidden = lines.children.length >= found.total;
    };
    await more.onclick();
    const translations = rivals.sort((a, b) => (b.count ?? 0) - (a.count ?? 0)).map((own) => tag(`${own[other]} ${number(own.count ?? 0)}×`, TONES[own.usage] ?? TONES[own.status]));
    return element("article", { lang: side, tabindex: 0 }, element("h2", {}, row[side]), element("p", { class: "rivals", lang: other }, translations), count, lines, more);
  }));
  showDialog(element("section", { class: "sides" }, articles));
}

async function showHistory(row) {
  const [own, all] = await Promise.all([row ? call("history", { entry: entryOf(row) }) : [], call("history")]);
  const item = (action) => {
    const who = [action.author || "someone", action.workbook && `from ${action.workbook}`, action.undoes && `undoing ${action.undoes}`];
    const takeBack = () => { $("#viewer").close(); act({ run: () => undo(action.number), waits: true }); };
    return element("li", { class: action.is_undone ? "undone" : "" },
      action.changes.slice(0, 5).map((change) => line(change, "", "ja")),
      action.changes.length > 5 && line(`and ${number(action.changes.length - 5)} more`),
      line([action.number, `${action.time.slice(0, 16)} UTC`, ...who].filter(Boolean).join(" · "), "soft"),
      !action.is_undone && element("button", { class: "button", onclick: takeBack }, "Undo"));
  };
  const column = (heading, actions) => element("article", { tabindex: 0 }, element("h2", {}, heading),
    actions.length ? element("ol", {}, actions.map(item)) : line("Nothing has been decided.", "soft"));
  showDialog(element("section", { class: "sides" }, column("This entry", own), column("Latest actions", all)));
}
