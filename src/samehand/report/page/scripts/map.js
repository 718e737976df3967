// The texts as points, coloured by group or by a metadata column.
function colouring(cut) {
  const column = data.columns[$("#colour-by").value];
  if (column) {
    const colour = column.ordered ? (code) => `band${code}` : colourClass;
    return { codes: column.codes, entries: [...column.categories.entries()], rest: "Other, or empty", colour };
  }
  const entries = cut.parts.filter((part) => "code" in part).map((part) => [part.code, part.title]);
  return { codes: cut.codes, entries: entries.sort(([a], [b]) => a - b), rest: "Alone", colour: colourClass };
}

function drawMap(figure, cut, width) {
  const { codes, entries, rest, colour } = colouring(cut);
  const height = Math.min(width * 1.1, size > 60 ? 720 : 540), margin = 26;
  const radius = clamp(Math.min(width, height) / Math.sqrt(size) / 7, 2.4, 7);
  const places = data.points.map(([x, y]) => [margin + x * (width - 2 * margin), margin + y * (height - 2 * margin)]);
  const marks = everyText.map((text) => linked(text, point(codes[text], ...places[text], radius, colour(codes[text]))));
  const listed = [...entries.slice(0, 24), ...(codes.includes(-1) ? [[-1, rest]] : [])];
  replace(
    figure.querySelector(".legend"),
    listed.map(([code, title]) =>
      html("li", {}, svg("svg", { width: 16, height: 16 }, point(code, 8, 8, 6, colour(code))), html("bdi", {}, title))),
    entries.length > 24 && html("li", { class: "note" }, `and ${entries.length - 24} more; marks repeat`),
  );
  return svg("svg", { width, height, role: "img", "aria-label": "Map of the texts" },
    marks, size <= 150 && mapLabels(places, radius, width));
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
    return svg("text", { class: "small", x: box[0], y: box[1] + 7, "data-text": text }, label);
  });
}

