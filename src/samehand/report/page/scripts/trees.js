// The dendrogram and the consensus tree.
const supportLabel = (support) => Math.round(100 * support);

function drawDendrogram(figure, cut, width) {
  const row = size > 40 ? 18 : 26;
  const label = Math.min(widestName(), width * 0.42);
  const right = width - label - 26, left = 22, height = row * size + 8;
  const across = (depth) => right - depth * (right - left);
  const ends = everyText.map((text) => ({ x: right, y: row * (text + 0.5) + 4 })); // by a branch's first text
  const branches = [], numbers = [];
  pictures().merges.forEach(([start, middle], merge) => {
    const upper = ends[start], lower = ends[middle], x = across(pictures().depths[merge]);
    const colour = merge < size - cut.count ? colourClass(cut.codes[start]) : "";
    branches.push(svg("path", { class: `branch ${colour}`, d: `M${upper.x} ${upper.y}H${x}V${lower.y}H${lower.x}` }));
    ends[start] = { x, y: (upper.y + lower.y) / 2 };
    if (pictures().support && merge < size - 2) {
      numbers.push(svg("text", { class: "small support", x: x - 3, y: ends[start].y - 6, "text-anchor": "end" },
        supportLabel(pictures().support[merge])));
    }
  });
  // Where the groups follow more than this tree's heights, no straight line parts them.
  const inner = Math.max(0, ...pictures().depths.slice(0, size - cut.count)), outer = Math.min(1, ...pictures().depths.slice(size - cut.count));
  const knife = inner < outer && svg("path", { class: "knife", d: `M${across((inner + outer) / 2)} 0V${height}` });
  const leaves = everyText.map((text) => {
    const y = row * (text + 0.5) + 4;
    return linked(text, point(cut.codes[text], right + 5, y, 5), svg("text", { x: right + 16, y }, fitted(text, label)));
  });
  const roomy = pictures().ticks.filter((_, n) => right > 260 || n % 2 === 0);
  return [
    svg("svg", { class: "ruler", width, height: 20, "aria-hidden": true }, roomy.map(([depth, text]) =>
      svg("text", { class: "small", x: across(depth), y: 10, "text-anchor": "middle" }, text))),
    svg("svg", { width, height, role: "group", "aria-label": "Dendrogram of the texts" },
      roomy.map(([depth]) => svg("path", { class: "grid", d: `M${across(depth)} 0V${height}` })),
      knife, branches, numbers, leaves),
  ];
}

function drawConsensus(figure, cut, width) {
  const { order, stems, forks } = pictures().consensus;
  const labelled = size <= 200;
  const label = labelled ? Math.min(widestName(), 170) + 18 : 8;
  // A crowded tree keeps its names legible, and scrolls.
  const radius = Math.max(Math.min(width, 720) / 2 - label, labelled ? Math.max(110, (size * 12) / (2 * Math.PI)) : 0);
  const half = radius + label;
  const turn = (place) => (2 * Math.PI * (place + 0.5)) / size - Math.PI / 2;
  const at = (place, reach) => [Math.cos(turn(place)), Math.sin(turn(place))].map((n) => n * reach * radius);
  const code = (place) => cut.codes[order[Math.round(place)]];
  const lines = forks.map(([place, reach, from, first, last]) => {
    const pure = order.slice(Math.floor(first), Math.ceil(last) + 1).every((text) => cut.codes[text] === code(place));
    const arc = `M${at(first, reach)}A${reach * radius} ${reach * radius} 0 ${+(last - first > size / 2)} 1 ${at(last, reach)}`;
    return svg("path", { class: `branch ${pure ? colourClass(code(place)) : ""}`, d: `M${at(place, from)}L${at(place, reach)}${arc}` });
  });
  const numbers = size <= 60 && forks.map(([place, reach, , , , support]) => {
    const [x, y] = at(place, reach - 11 / radius);
    return svg("text", { class: "small support", x, y, "text-anchor": "middle" }, supportLabel(support));
  });
  const leaves = order.map((text, place) => {
    const flipped = place + 0.5 > size / 2, degrees = (180 * turn(place)) / Math.PI + 180 * flipped;
    return linked(text,
      svg("path", { class: `branch ${colourClass(code(place))}`, d: `M${at(place, stems[place])}L${at(place, 1)}`, style: labelled ? null : "stroke-width: .5" }),
      point(code(place), ...at(place, 1), labelled ? 4.5 : 2.5),
      labelled && svg("text", {
        transform: `rotate(${degrees})`, x: (flipped ? -1 : 1) * (radius + 11), "text-anchor": flipped ? "end" : "start",
      }, fitted(text, label - 17)));
  });
  const shown = 2 * half < width * 1.2 ? Math.min(2 * half, width) : 2 * half;
  return svg("svg", {
    width: shown, height: shown, viewBox: `${-half} ${-half} ${2 * half} ${2 * half}`, role: "group", "aria-label": "Consensus tree of the texts",
  }, lines, leaves, numbers);
}

