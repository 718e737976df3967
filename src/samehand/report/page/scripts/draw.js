// Making elements. Strings only ever become text nodes or attribute values.
const $ = (selector) => document.querySelector(selector);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value != null) element.setAttribute(name, value);
  }
  for (const child of children.flat(Infinity)) if (child != null && child !== false) element.append(child);
  return element;
}

const html = (tag, attributes = {}, ...children) => fill(document.createElement(tag), attributes, children);
const SVG = "http://www.w3.org/2000/svg";
const svg = (tag, attributes = {}, ...children) => fill(document.createElementNS(SVG, tag), attributes, children);
const replace = (element, ...children) => (element.replaceChildren(), fill(element, {}, children));
const darkScheme = matchMedia("(prefers-color-scheme: dark)");
const size = data.names.length; // of the pictures
const everyText = range(size);
const name = (text) => html("bdi", { title: data.ids[text] }, data.names[text]);
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

const ruler = document.createElement("canvas").getContext("2d");
ruler.font = `12px ${getComputedStyle(document.body).fontFamily}`;
const textWidth = (text) => ruler.measureText(text).width;
const longestNames = () => [...data.names].sort((a, b) => b.length - a.length).slice(0, 200);
const widestName = once(() => Math.ceil(Math.max(...longestNames().map(textWidth))));

/** A name's middle goes, since names tend to differ at their ends. */
function shortened(whole, width) {
  const letters = Array.from(whole);
  let label = whole;
  for (let kept = letters.length - 1; kept > 3 && textWidth(label) > width; kept--) {
    label = `${letters.slice(0, kept >> 1).join("")}…${letters.slice((kept >> 1) - kept).join("")}`;
  }
  return label;
}

const fittedNames = new Map(); // by width

/** A name that fits a width. Names that would be cut alike are numbered. */
function fitted(text, width) {
  if (!fittedNames.has(width)) {
    const labels = data.names.map((whole) => shortened(whole, width)), uses = new Map();
    for (const label of labels) uses.set(label, (uses.get(label) ?? 0) + 1);
    fittedNames.set(width, labels.map((label, n) =>
      (uses.get(label) > 1 ? `${shortened(data.names[n], width - textWidth(` [${n + 1}]`))} [${n + 1}]` : label)));
  }
  return `\u2068${fittedNames.get(width)[text]}\u2069`; // so that it keeps its own direction
}

// The same shapes as the .symbol classes.
const SHAPES = [
  "M-1 0a1 1 0 1 0 2 0a1 1 0 1 0-2 0",
  "M-.9-.9h1.8v1.8h-1.8z",
  "M0-1.15L1.15 .95h-2.3z",
  "M0-1.25L1.25 0L0 1.25L-1.25 0z",
  "M0 1.15L1.15-.95h-2.3z",
  "M-.4-1.1h.8v.7h.7v.8h-.7v.7h-.8v-.7h-.7v-.8h.7z",
];
const COLOURS = 8;
const MARKS = COLOURS * SHAPES.length; // no two of so many groups look the same; the smaller ones are grey
const colourClass = (code) => (code < 0 ? "" : `colour${code % COLOURS}`);
const shapeOf = (code) => (code < 0 || code >= MARKS ? 0 : ((code % COLOURS) + Math.floor(code / COLOURS)) % SHAPES.length);
const markClasses = (code) => `${code < MARKS ? colourClass(code) : "grey"} shape${shapeOf(code)}`;

/** The mark for a category; -1 is for none. */
function point(code, x, y, radius, colour = colourClass(code)) {
  return svg("path", {
    class: `point ${code < 0 ? "plain" : code < MARKS ? colour : "grey"}`,
    d: SHAPES[shapeOf(code)],
    transform: `translate(${x} ${y}) scale(${code < 0 || code >= MARKS ? 0.75 * radius : radius})`,
    "vector-effect": "non-scaling-stroke",
  });
}

const linked = (text, ...children) =>
  svg("a", { href: textAddress(text), "data-text": text, tabindex: -1 }, svg("title", {}, data.ids[text]), children);

