// A pair's texts with their habits marked, and the lists of those habits.
const rate = (value) => (value === 0 ? "0" : value < 0.05 ? "<0.1" : value.toFixed(value < 9.95 ? 1 : 0));

/** `uses` has, for each of the two texts, a count and then starts and lengths. */
function habitsOf(a, b) {
  const record = data.pairs?.[pairKey(a, b)];
  if (!record) return null;
  const habits = [];
  for (let n = 0; n < record.habits.length; n += 2) {
    const habit = record.habits[n], [label, term, kind] = data.habits[habit];
    habits.push({ label, term, kind, value: record.habits[n + 1], uses: [a, b].map((text) => data.places[text][habit] ?? [0]) });
  }
  return habits;
}

function marked(text, side, habits) {
  const letters = Array.from(data.texts[text]); // places count code points
  const owners = new Array(letters.length);
  for (const habit of [...habits].reverse()) {
    const uses = habit.uses[side];
    for (let n = 1; n < uses.length; n += 2) owners.fill(habit, uses[n], uses[n] + uses[n + 1]);
  }
  const pieces = [];
  for (let start = 0, stop = 1; stop <= letters.length; stop++) {
    if (stop < letters.length && owners[stop] === owners[start]) continue;
    const piece = letters.slice(start, stop).join(""), habit = owners[start];
    pieces.push(habit ? html("mark", { class: habit.kind, title: habit.label }, piece) : piece);
    start = stop;
  }
  const cutShort = letters.length < data.lengths[text];
  return html("div", {},
    html("h3", {}, html("bdi", {}, data.ids[text]),
      html("span", { class: "count" }, groupTitle(text) ?? "Alone", " · ", cutShort && `first ${letters.length.toLocaleString("en")} of `,
        counted(data.lengths[text], "character"))),
    html("div", { class: "text", tabindex: 0, role: "region", "aria-label": data.ids[text], dir: "auto" }, pieces));
}

function showTexts(pair, habits) {
  const kinds = { style: "shared style", topic: "shared words", copied: "copied" };
  const key = Object.keys(kinds).filter((kind) => habits.some((habit) => habit.kind === kind));
  replace($("#texts"), pair.map((text, side) => marked(text, side, habits)),
    habits.length === 1 && habits[0].value
      ? html("p", { class: "note key" }, "Only this is marked: ", html("mark", { class: habits[0].kind }, habits[0].label))
      : key.length > 0 && html("p", { class: "note key" }, key.map((kind) => html("mark", { class: kind }, kinds[kind]))));
}

function listHabits(pair, habits) {
  const shared = habits.filter((habit) => !(habit.value < 0));
  showTexts(pair, shared);
  const choose = (habit, button) => {
    const chosen = button.getAttribute("aria-pressed") === "false";
    for (const other of $("#habits").querySelectorAll("button")) other.setAttribute("aria-pressed", chosen && other === button);
    showTexts(pair, chosen ? [habit] : shared);
    for (const text of document.querySelectorAll(".text")) text.scrollTop = chosen ? (text.querySelector("mark")?.offsetTop ?? 0) - 60 : 0;
    $("#texts").scrollIntoView({ block: "nearest" });
  };
  const list = (title, found) => found.length > 0 && [
    html("h3", {}, title),
    html("ul", {}, found.map((habit) => html("li", {}, html("button", {
      class: habit.value > 0 ? habit.kind : null, "aria-pressed": false,
      title: `${signed(habit.value)} of the term “${habit.term}”`, onclick: (event) => choose(habit, event.currentTarget),
    }, habit.label, html("small", {}, `${habit.uses[0][0]} and ${habit.uses[1][0]}`))))),
  ];
  return [
    list("Shared habits of style", shared.filter((habit) => habit.kind === "style")),
    list("Shared words, which may come from the topic", shared.filter((habit) => habit.kind === "topic")),
    list("In one text only", habits.filter((habit) => habit.value < 0)),
    habits.some((habit) => habit.value) &&
      html("p", { class: "note", style: "margin-top: .5rem" }, "The figures count the uses in each text. ", html("span", { class: "hint" }, "Choose a habit to see it alone.")),
  ];
}

/** Those in which the two texts are furthest from the usual. */
function listMeasures(pair) {
  const unusual = (m) => Math.abs(data.measureScores[pair[0]][m]) + Math.abs(data.measureScores[pair[1]][m]);
  const order = [...data.measures.keys()].sort((a, b) => unusual(b) - unusual(a)).slice(0, 6);
  return [
    html("h3", {}, "Measures that stand out"),
    html("table", { class: "measures" },
      html("thead", {}, html("tr", {}, ["", "First", "Second", "Usual"].map((title) => html("th", { scope: "col" }, title)))),
      html("tbody", {}, order.map((m) => html("tr", {},
        html("th", { scope: "row" }, data.measures[m][0], " ", html("small", {}, data.measures[m][1])),
        [...pair.map((text) => data.measureValues[text][m]), data.measures[m][2]].map((value) => html("td", {}, rate(value))))))),
  ];
}

