// The reader's answers, kept in the browser, and their constraints file.
const answers = new Map(); // a pair's key: whether its author is the same
const storageKey = `samehand-answers-1-${document.body.dataset.fingerprint}`;

// By the texts' hashes, which outlast a new run. A browser may refuse to store anything.
function keepAnswers() {
  const rows = [...answers].map(([key, same]) => [...pairOf(key).map((text) => [data.hashes[text], data.ids[text]]), same]);
  try { localStorage.setItem(storageKey, JSON.stringify(rows)); } catch {}
}

function recallAnswers() {
  const find = ([hash, id]) => everyText.find((text) => data.hashes[text] === hash && data.ids[text] === id);
  try {
    for (const [first, second, same] of JSON.parse(localStorage.getItem(storageKey)) ?? []) {
      const a = find(first), b = find(second);
      if (a !== undefined && b !== undefined) answers.set(pairKey(a, b), same);
    }
  } catch {}
}

/** The answers that the result was made with, then the reader's, which replace those about the same pair. */
function constraintRows() {
  const added = [...answers].map(([key, same]) => [...pairOf(key).map((text) => data.ids[text]), same]);
  const byPair = new Map([...data.earlier, ...added].map((row) => [JSON.stringify(row.slice(0, 2).sort()), row]));
  return [...byPair.values()];
}

function contradiction(rows) {
  const parents = new Map();
  const root = (id) => {
    while (parents.has(id)) id = parents.get(id);
    return id;
  };
  for (const [a, b, same] of rows) if (same && root(a) !== root(b)) parents.set(root(b), root(a));
  return rows.find(([a, b, same]) => !same && root(a) === root(b));
}

/** As samehand writes a cell, so that a spreadsheet takes no id for a formula. */
function csvCell(cell) {
  const bare = cell.replace(/^'+/, "");
  const guarded = /^[=+\-@＝＋－＠]/.test(bare) || bare !== bare.trim() ? `'${cell}` : cell;
  return /[",\r\n]/.test(guarded) ? `"${guarded.replaceAll('"', '""')}"` : guarded;
}

function download() {
  const rows = constraintRows().map(([a, b, same]) => `${csvCell(a)},${csvCell(b)},${same ? "yes" : "no"}\r\n`);
  const table = `document1,document2,same\r\n${rows.join("")}`;
  const file = new Blob([/[^\0-\x7f]/.test(table) ? "\ufeff" : "", table], { type: "text/csv" });
  html("a", { href: URL.createObjectURL(file), download: "constraints.csv" }).click();
}

function showAnswer() {
  const given = answers.get(pairKey(...pair));
  $("#same").setAttribute("aria-pressed", given === true);
  $("#different").setAttribute("aria-pressed", given === false);
}

function listAnswers() {
  const remove = (key) => (answer(key, answers.get(key)), $("#download").focus());
  const items = [...answers].map(([key, same]) => html("li", {},
    html("span", {}, html("a", { href: "#pair", "data-pair": pairOf(key) }, name(pairOf(key)[0]), " and ", name(pairOf(key)[1])),
      same ? ": the same author" : ": different authors"),
    html("button", { onclick: () => remove(key) }, "Remove")));
  const earlier = data.earlier.length > 0 && ` The file also has the ${counted(data.earlier.length, "answer")} given before.`;
  replace($("#answer-list"), items, (earlier || !items.length) && html("li", { class: "note" }, !items.length && "None yet.", earlier));
  const clash = contradiction(constraintRows());
  $("#contradiction").hidden = !clash;
  if (clash) {
    replace($("#contradiction"), html("bdi", {}, clash[0]), " and ", html("bdi", {}, clash[1]),
      " are marked as different, but other answers join them. Remove or change one.");
  }
  $("#download").disabled = !answers.size;
  $("#answers").classList.toggle("empty", !answers.size);
  $('nav [href="#answers"]').textContent = answers.size ? `Answers (${answers.size})` : "Answers";
}

/** The same answer again takes it back. */
function answer(key, same) {
  if (answers.get(key) === same) answers.delete(key);
  else answers.set(key, same);
  keepAnswers();
  showAnswer();
  listAnswers();
}

function startAnswers() {
  recallAnswers();
  $("#same").addEventListener("click", () => answer(pairKey(...pair), true));
  $("#different").addEventListener("click", () => answer(pairKey(...pair), false));
  $("#download").addEventListener("click", download);
  listAnswers();
}

