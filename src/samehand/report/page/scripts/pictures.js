// The tabs and controls of the pictures, and the ways from a picture to its texts and groups.
const DRAWINGS = { heatmap: drawHeatmap, dendrogram: drawDendrogram, consensus: drawConsensus, map: drawMap };
const PRINT_WIDTH = 660;
const MOST_PRINTED = 150; // texts in a dendrogram or a consensus tree
const tabs = [...document.querySelectorAll('[role="tab"]')];
const figureOf = (tab) => document.getElementById(tab.getAttribute("aria-controls"));
let currentTab = tabs[0];
let drawn; // what the drawing on the screen was made from

const pictureSettings = () => ({ pictures: figureOf(currentTab).id, groups: $("#slider").value, colour: $("#colour-by").value, zoom: +$("#zoom").checked });
const drawingKey = () => `${address(pictureSettings())} ${innerWidth} ${devicePixelRatio} ${darkScheme.matches}`;

function redraw(printing = false) {
  if ($("#home").hidden) return;
  const cut = cutInto(Number($("#slider").value));
  describeCut(cut);
  for (const tab of tabs) {
    const figure = figureOf(tab), drawing = figure.querySelector(".drawing");
    const printed = printing && (size <= MOST_PRINTED || ["heatmap", "map"].includes(figure.id));
    fill(tab, { "aria-selected": tab === currentTab, tabindex: tab === currentTab ? 0 : -1 }, []);
    figure.hidden = tab !== currentTab && !printed;
    if (figure.hidden) continue;
    const { scrollLeft, scrollTop, childElementCount } = drawing;
    showLegend(figure, colouring(cut, figure.id === "map"));
    replace(drawing, DRAWINGS[figure.id](figure, cut, printing ? PRINT_WIDTH : Math.max(drawing.offsetWidth - 16, 200), printing));
    drawing.querySelector("svg a")?.setAttribute("tabindex", 0);
    if (childElementCount || figure.id !== "consensus") drawing.scrollTo(scrollLeft, scrollTop);
    else drawing.scrollTo((drawing.scrollWidth - drawing.clientWidth) / 2, 0);
  }
  drawn = drawingKey();
}

function showPictures(parts) {
  if (parts.get("pictures")) {
    currentTab = tabs.find((tab) => figureOf(tab).id === parts.get("pictures")) ?? tabs[0];
    $("#slider").value = parts.get("groups") ?? pictures().groupCount;
    $("#colour-by").value = parts.get("colour") ?? "";
    $("#zoom").checked = parts.get("zoom") === "1";
  }
  if (drawn !== drawingKey()) redraw();
}

/** A picture is one stop of the Tab key. The arrow keys move among its texts, and Enter opens one. */
function followTexts(figure) {
  const drawing = figure.querySelector(".drawing");
  const point = ({ target }) => {
    const text = Number(target.closest("svg a")?.dataset.text);
    if (!Number.isNaN(text)) replace(figure.querySelector(".readout"), textLink(text), html("br"), groupOf(text));
  };
  fill(drawing, {
    onpointerover: point,
    onfocusin: point,
    onkeydown: (event) => {
      const links = [...drawing.querySelectorAll("svg a[data-text]")], at = links.indexOf(event.target);
      const step = { ArrowUp: -1, ArrowLeft: -1, ArrowDown: 1, ArrowRight: 1, PageUp: -20, PageDown: 20, Home: -size, End: size }[event.key];
      if (at < 0 || !step || event.altKey) return;
      event.preventDefault();
      links[at].setAttribute("tabindex", -1);
      fill(links[clamp(at + step, 0, links.length - 1)], { tabindex: 0 }, []).focus();
    },
  }, []);
}

function startPictures() {
  const keep = () => remember({}, address(pictureSettings()));
  const show = (tab) => ((currentTab = tab), tab.focus(), redraw(), keep());
  tabs.forEach((tab, n) => fill(tab, {
    onclick: () => show(tab),
    onkeydown: ({ key }) => {
      const step = { ArrowLeft: tabs.length - 1, ArrowRight: 1 }[key];
      if (step) show(tabs[(n + step) % tabs.length]);
    },
  }, []));
  tabs.map(figureOf).forEach(followTexts);
  fill($("#colour-by"), {}, pictures().columns.map((column, n) => html("option", { value: n }, column.name)));
  for (const control of ["#slider", "#zoom", "#colour-by"]) fill($(control), { oninput: () => redraw(), onchange: keep }, []);
  $("#reset").addEventListener("click", () => (($("#slider").value = pictures().groupCount), $("#slider").focus(), redraw(), keep()));
  const refresh = () => drawn !== drawingKey() && !matchMedia("print").matches && redraw();
  addEventListener("resize", refresh);
  darkScheme.addEventListener("change", refresh);
}

