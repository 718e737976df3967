// The texts as points, coloured by group or by a metadata column.
const MOST_LABELLED = 150; // texts

function colouring(cut, byColumn) {
  const column = byColumn && pictures().columns[$("#colour-by").value];
  if (column) {
    const colour = column.ordered ? (code) => `band${code}` : colourClass;
    return { codes: column.codes, entries: column.categories.map((title, code) => [code, html("bdi", {}, title)]), rest: "Other, or empty", colour };
  }
  const title = (group) => (group === undefined ? "New group" : html("a", { href: groupAddress(group) }, html("bdi", {}, groupTitle(group))));
  const entries = cut.parts.filter((part) => part.code < MARKS).map((part) => [part.code, title(part.group)]).sort(([a], [b]) => a - b);
  if (cut.codes.some((code) => code >= MARKS)) entries.push([MARKS, html("a", { href: "#groups" }, "Smaller groups")]);
  return { codes: cut.codes, entries, rest: "Alone", colour: colourClass };
}

function showLegend(figure, { codes, entries, rest, colour }) {
  replace(figure.querySelector(".legend"), [...entries, ...(codes.includes(-1) ? [[-1, rest]] : [])].map(([code, title]) =>
    html("li", {}, svg("svg", { width: 16, height: 16, "aria-hidden": true }, point(code, 8, 8, 6, colour(code))), title)));
}

function drawMap(figure, cut, width) {
  const { codes, colour } = colouring(cut, true);
  const height = Math.min(width * 1.1, size > 60 ? 720 : 540), margin = 26;
  const radius = clamp(Math.min(width, height) / Math.sqrt(size) / 7, 2.4, 7);
  const places = pictures().points.map(([x, y]) => [margin + x * (width - 2 * margin), margin + y * (height - 2 * margin)]);
  const labels = size <= MOST_LABELLED ? mapLabels(places, radius, width) : [];
  return svg("svg", { width, height, role: "group", "aria-label": "Map of the texts" },
    everyText.map((text) => linked(text, point(codes[text], ...places[text], radius, colour(codes[text])), labels[text])));
}

/** Each name goes on the first side of its point that is free. The others show on pointing. */
function mapLabels(places, radius, width) {
  const taken = places.map(([x, y]) => [x - radius, y - radius, x + radius, y + radius]);
  const isFree = ([left, top, right, bottom]) =>
    left > 0 && right < width && !taken.some((box) => left < box[2] && right > box[0] && top < box[3] && bottom > box[1]);
  return places.map(([x, y], text) => {
    const label = fitted(text, 130), wide = textWidth(label) * 0.9, gap = radius + 3;
    const sides = [[x + gap, y], [x - gap - wide, y], [x - wide / 2, y - gap - 6], [x - wide / 2, y + gap + 6]];
    const box = sides.map(([left, middle]) => [left, middle - 7, left + wide, middle + 7]).find(isFree);
    if (!box) return null;
    taken.push(box);
    return svg("text", { class: "small", x: box[0], y: box[1] + 7 }, label);
  });
}

