// The result, and its scores in words. The scripts are joined into one module, in the order of SCRIPTS.
const data = JSON.parse(document.getElementById("data").textContent);
const size = data.ids.length;
const everyText = Array.from({ length: size }, (_, text) => text);
const FULL_SCORE = 65534;

function decode(text, Type) {
  const binary = atob(text ?? "");
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < binary.length; i++) bytes[i] = binary.charCodeAt(i);
  return new Type(bytes.buffer);
}

const scoreCodes = decode(data.scores, Uint16Array);
const termPairs = decode(data.termPairs, Uint32Array);
const termValues = decode(data.termValues, Float32Array);
const onTopic = decode(data.onTopic, Uint8Array);

const pairKey = (a, b) => Math.min(a, b) * size + Math.max(a, b);
const pairOf = (key) => [Math.floor(key / size), key % size];

/** NaN for a pair that has none. */
function score(a, b) {
  if (a === b) return NaN;
  const low = Math.min(a, b), high = Math.max(a, b);
  const code = scoreCodes[(low * (2 * size - low - 1)) / 2 + high - low - 1];
  return code > FULL_SCORE ? NaN : code / FULL_SCORE;
}

/** The item with the highest merit; NaN never wins. */
function best(items, merit) {
  let found = items[0], most = -Infinity;
  for (const item of items) {
    const value = merit(item);
    if (value > most) [found, most] = [item, value];
  }
  return found;
}

const closest = (text) => best(everyText.filter((other) => other !== text), (other) => score(text, other));
const counted = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const groupTitle = (text) => data.titles[data.groups[text]];

function percent(probability) {
  if (probability > 0 && probability < 0.01) return "under 1%";
  return probability > 0.99 && probability < 1 ? "over 99%" : `${Math.round(100 * probability)}%`;
}

function inWords(value) {
  if (Number.isNaN(value)) return "not scored";
  if (!data.probabilities) return `similarity ${value.toFixed(3)}`;
  return `${data.words.scale.find(([least]) => value >= least)[1]} (${percent(value)})`;
}

