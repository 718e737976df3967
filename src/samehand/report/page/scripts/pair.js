// Choosing a pair, and all that is shown about it.
let pair = [0, 1];
const asked = new Set();

function verdict(a, b) {
  const value = score(a, b);
  const place = data.groups[a] === data.groups[b] ? ["Both are in ", html("bdi", {}, groupTitle(a)), "."] : "They are kept apart.";
  if (Number.isNaN(value)) return ["This pair was not scored", place];
  if (data.probabilities && (value === 0 || value === 1)) return [`${value ? "One author" : "Two authors"}, by your answers`, place];
  if (data.probabilities) return [`One author: ${inWords(value)}`, place];
  const code = Math.round(value * FULL_SCORE);
  let rank = 1;
  for (let n = 0; n < scoreCodes.length; n++) rank += scoreCodes[n] > code && scoreCodes[n] <= FULL_SCORE;
  const among = `${counted(scoreCodes.length, "pair")}${data.isSample ? " shown" : ""}`;
  return [`Similarity ${value.toFixed(3)}`, [`Number ${rank.toLocaleString("en")} of ${among}. This is not a probability. `, place]];
}

function explainCommand() {
  const quoted = (id) => (/^[\w./][\w./-]*$/.test(id) ? id : `'${id.replaceAll("'", "'\\''")}'`);
  const ids = pair.map((text) => data.ids[text]);
  const words = ["samehand explain", data.texts ? null : "--inputs INPUT", "DIR", ids.some((id) => id[0] === "-") && "--"];
  return html("code", {}, [...words.filter(Boolean), ...ids.map(quoted)].join(" "));
}

function showPair(a, b) {
  pair = [a, b];
  [$("#first").value, $("#second").value] = pair;
  const [headline, detail] = verdict(a, b);
  replace($("#verdict"), html("strong", {}, headline), html("span", { class: "note" }, detail));
  const terms = termsOf(a, b), habits = habitsOf(a, b);
  const flags = [onTopic[termPairs.indexOf(pairKey(a, b))] && "topic", data.pairs?.[pairKey(a, b)]?.isCopy && "copied"];
  replace($("#flags"), flags.filter(Boolean).map((flag) => html("p", { class: "notice" }, data.words.flags[flag])));
  const note = (...words) => html("p", { class: "note" }, words);
  if (!data.texts) {
    replace($("#texts"));
    replace($("#habits"), note("This report was saved without the texts. To see the shared habits, give the original files: ", explainCommand()));
  } else {
    const missing = data.probabilities && !(terms && habits) &&
      note("To stay small, this page holds the evidence for some pairs only. For this one: ", explainCommand());
    replace($("#habits"), listHabits(pair, habits ?? []), missing, data.measures && listMeasures(pair),
      !data.probabilities && note(`${data.method} does not break its score down into habits. The default method does.`));
  }
  replace($("#waterfall"), terms && drawWaterfall(terms, score(a, b)));
  showAnswer();
}

function openPair(a, b) {
  showPair(a, b);
  $("#pair").scrollIntoView();
  $("#pair h2").focus({ preventScroll: true });
}

/** The pairs about which the page knows most. */
function candidates() {
  const keys = data.pairs ? Object.keys(data.pairs).map(Number) : Array.from(termPairs);
  return keys.length ? keys : everyText.map((text) => pairKey(text, closest(text)));
}

function showDoubtfulPair() {
  const last = size - data.groupCount;
  const border = data.probabilities ? 0.5 : ((data.heights[last - 1] ?? data.heights[0]) + (data.heights[last] ?? data.heights.at(-1))) / 2;
  const open = candidates().filter((key) => !answers.has(key));
  if (open.every((key) => asked.has(key))) asked.clear();
  const key = best(open.filter((key) => !asked.has(key)), (key) => -Math.abs(score(...pairOf(key)) - border));
  if (key === undefined) return;
  asked.add(key);
  showPair(...pairOf(key));
}

function startPair() {
  const byId = new Intl.Collator(undefined, { numeric: true });
  const order = [...everyText].sort((a, b) => byId.compare(data.ids[a], data.ids[b]));
  const choosers = [$("#first"), $("#second")];
  choosers.forEach((chooser, side) => fill(chooser, {
    onchange: () => {
      const chosen = choosers.map(({ value }) => Number(value));
      if (chosen[0] === chosen[1]) chosen[1 - side] = closest(chosen[side]);
      showPair(...chosen);
    },
  }, order.map((text) => html("option", { value: text }, data.ids[text]))));
  $("#doubtful").addEventListener("click", showDoubtfulPair);
  // Start with the best link of the largest group that the user did not give.
  const [largest] = Object.keys(data.titles).map(Number);
  const merit = ([a, b]) => (score(a, b) % 1) + (data.groups[a] === largest && data.groups[b] === largest && score(a, b) < 1);
  showPair(...best(candidates().map(pairOf), merit));
}

