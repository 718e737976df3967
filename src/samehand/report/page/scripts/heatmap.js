// Every pair's score as a coloured square.
const LEAST_LABELLED = 11; // pixels for a row
const FULL_SCORE = 65534; // the code of a score of 1; the next is for a pair that has none
const painted = new Map();

/** A code for every pair of the pictures' texts, row by row. */
const scoreCodes = once(() => {
  const { scores, listed } = pictures();
  if (!listed) return scores;
  const codes = new Uint16Array((size * (size - 1)) / 2).fill(FULL_SCORE + 1);
  listed.forEach((pair, n) => (codes[pair] = scores[n]));
  return codes;
});

/** A pair's score as the heat map has it, or NaN. */
function pictured(a, b) {
  const low = Math.min(a, b), high = Math.max(a, b);
  if (low === high || high >= size || !pictures()) return NaN;
  const code = scoreCodes()[(low * (2 * size - low - 1)) / 2 + high - low - 1];
  return code > FULL_SCORE ? NaN : code / FULL_SCORE;
}

/** One pixel for each pair, painted once for each colour scheme. */
function heatCanvas() {
  const style = getComputedStyle(document.body);
  const ends = ["--heat-low", "--heat-high"].map((variable) => style.getPropertyValue(variable).trim());
  if (painted.has(ends[0])) return painted.get(ends[0]);
  const [low, high] = ends.map((hex) => [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16)));
  const ramp = new Uint32Array(256);
  const channels = new Uint8Array(ramp.buffer);
  for (let shade = 0; shade < 256; shade++) {
    channels.set([...low.map((from, c) => from + ((high[c] - from) * shade) / 255), 255], 4 * shade);
  }
  const image = new ImageData(size, size), pixels = new Uint32Array(image.data.buffer);
  const [least, most] = pictures().shades, codes = scoreCodes();
  for (let a = 0, pair = 0; a < size; a++) {
    pixels[a * size + a] = ramp[255];
    for (let b = a + 1; b < size; b++, pair++) {
      const shade = codes[pair] > FULL_SCORE ? 0 : (codes[pair] / FULL_SCORE - least) / (most - least);
      pixels[a * size + b] = pixels[b * size + a] = ramp[Math.round(255 * clamp(shade, 0, 1))];
    }
  }
  const canvas = html("canvas", { width: size, height: size });
  canvas.getContext("2d").putImageData(image, 0, 0);
  return painted.set(ends[0], canvas).get(ends[0]);
}

function drawHeatmap(figure, cut, width, printing) {
  const label = Math.min(widestName() + 12, width * 0.3);
  const room = Math.min(width - label - 6, Math.max(680 - label, 13 * size));
  const crowded = room / size < LEAST_LABELLED;
  const zoomed = crowded && $("#zoom").checked && !printing;
  const wanted = zoomed ? 15 : crowded ? Math.min(width - 12, 730) / size : Math.min(Math.floor(room / size), 44);
  const cell = Math.floor(wanted * devicePixelRatio) / devicePixelRatio || wanted; // whole pixels of the screen, if it has enough
  const labelled = zoomed || !crowded;
  figure.classList.toggle("zoomed", zoomed);
  $("#zoom-label").hidden = !crowded;
  figure.querySelectorAll(".ramp span").forEach((end, n) => {
    end.textContent = data.probabilities ? percent(n) : pictures().shades[n].toFixed(2);
  });

  const edge = (kind) => html("div", { class: kind, "aria-hidden": true }, labelled
    ? everyText.map((text) => html("a", { class: colourClass(cut.codes[text]), href: textAddress(text), tabindex: -1 },
      html("bdi", { title: data.ids[text] }, fitted(text, ((label - 11) * 12) / Math.min(12, 0.9 * cell)))))
    : cut.parts.map((part) => html("a", {
      class: colourClass(part.code ?? -1), href: groupAddress(data.groups[part.start]), tabindex: -1,
      style: `block-size: ${cell * lengthOf(part)}px`,
    })));
  const boxes = cut.parts.filter((part) => lengthOf(part) > 1).map((part) =>
    svg("rect", { class: "box", x: part.start, y: part.start, width: lengthOf(part), height: lengthOf(part) }));
  const seams = cell >= 14 && size <= 100 &&
    svg("path", { class: "seams", d: everyText.map((n) => `M${n} 0V${size}M0 ${n}H${size}`).join("") });
  const cursor = svg("rect", { class: "cursor", width: 1, height: 1, visibility: "hidden" });
  const cells = html("div", {
    class: "cells", tabindex: 0, role: "application", "aria-label": "Heat map. Arrow keys move, and Enter opens the pair, or on the diagonal the text.",
    style: `width: ${cell * size}px; height: ${cell * size}px`,
  }, heatCanvas(), svg("svg", { viewBox: `0 0 ${size} ${size}` }, cell > 1.5 && [seams, boxes], cursor));
  followCursor(cells, cursor, figure.querySelector(".readout"));
  return html("div", { class: "heat", style: `--cell: ${cell}px; --label: ${label}px` },
    html("div", { class: "corner" }), edge("heads"), edge("rows"), cells);
}

function followCursor(cells, cursor, readout) {
  let row = 0, column = 1;
  const move = (down, across) => {
    [row, column] = [down, across].map((n) => clamp(Math.floor(n), 0, size - 1));
    fill(cursor, { x: column, y: row, visibility: "visible" }, []);
    const verdict = row !== column && [" and ", name(column), html("br"), html("strong", {}, inWords(score(row, column)))];
    replace(readout, name(row), verdict || [html("br"), groupOf(row)]);
  };
  const follow = (event) => {
    const box = cells.getBoundingClientRect();
    move((size * (event.clientY - box.top)) / box.height, (size * (event.clientX - box.left)) / box.width);
  };
  const open = () => go(row === column ? textAddress(row) : pairAddress(row, column));
  fill(cells, {
    onpointermove: follow,
    // A click's own position is rounded to whole CSS pixels, which on a fine screen is another square.
    onpointerdown: follow,
    onclick: open,
    onfocus: () => move(row, column),
    onkeydown: (event) => {
      const step = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] }[event.key];
      if (event.altKey || (!step && event.key !== "Enter")) return;
      event.preventDefault();
      if (!step) return open();
      move(row + step[0], column + step[1]);
      cursor.scrollIntoView({ block: "nearest", inline: "nearest" });
    },
  }, []);
}

