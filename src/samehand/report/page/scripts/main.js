// Tabs, links and printing.
const PICTURES = { heatmap: drawHeatmap, dendrogram: drawDendrogram, consensus: drawConsensus, map: drawMap };
const PRINT_WIDTH = 660;
const MOST_PRINTED = 150; // texts in a dendrogram or a consensus tree
const MOST_UNFOLDED = 60; // groups
const tabs = [...document.querySelectorAll('[role="tab"]')];
let currentTab = tabs[0];

function redraw(printing = false) {
  const cut = cutInto(Number($("#slider").value));
  describeCut(cut);
  for (const tab of tabs) {
    const figure = document.getElementById(tab.getAttribute("aria-controls"));
    const drawing = figure.querySelector(".drawing");
    const printed = printing && (size <= MOST_PRINTED || ["heatmap", "map"].includes(figure.id));
    fill(tab, { "aria-selected": tab === currentTab, tabindex: tab === currentTab ? 0 : -1 }, []);
    figure.hidden = tab !== currentTab && !printed;
    if (figure.hidden) continue;
    const { scrollLeft, scrollTop, childElementCount } = drawing;
    replace(drawing, PICTURES[figure.id](figure, cut, printing ? PRINT_WIDTH : Math.max(drawing.offsetWidth - 16, 200), printing));
    if (childElementCount || figure.id !== "consensus") drawing.scrollTo(scrollLeft, scrollTop);
    else drawing.scrollTo((drawing.scrollWidth - drawing.clientWidth) / 2, 0);
  }
}

function startPictures() {
  const show = (tab) => ((currentTab = tab), tab.focus(), redraw());
  tabs.forEach((tab, n) => fill(tab, {
    onclick: () => show(tab),
    onkeydown: ({ key }) => {
      const step = { ArrowLeft: tabs.length - 1, ArrowRight: 1 }[key];
      if (step) show(tabs[(n + step) % tabs.length]);
    },
  }, []));
  fill($("#colour-by"), {}, data.columns.map((column, n) => html("option", { value: n }, column.name)));
  for (const control of ["#slider", "#zoom", "#colour-by"]) $(control).addEventListener("input", () => redraw());
  $("#reset").addEventListener("click", () => (($("#slider").value = data.groupCount), $("#slider").focus(), redraw()));
  let width = innerWidth;
  addEventListener("resize", () => width !== innerWidth && !matchMedia("print").matches && ((width = innerWidth), redraw()));
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => matchMedia("print").matches || redraw());
  redraw();
}

function followLink(event) {
  const link = event.target.closest("[data-text], [data-pair], [href^='#group-']");
  if (!link) return;
  if (link.hash?.startsWith("#group-")) return void ($(link.hash).open = true);
  event.preventDefault();
  const [a, b] = (link.dataset.pair ?? link.dataset.text).split(",").map(Number);
  openPair(a, b ?? closest(a));
}

function startPrinting() {
  let unfolded = [];
  addEventListener("beforeprint", () => {
    const folded = (selector, most) => [...document.querySelectorAll(`${selector}:not([open])`)].slice(0, most);
    unfolded = [...folded(".group", MOST_UNFOLDED), ...(size <= MOST_PRINTED ? folded("details:not(.group)") : folded("#warnings details"))];
    for (const details of unfolded) details.open = true;
    document.documentElement.classList.add("printing");
    redraw(true);
  });
  addEventListener("afterprint", () => {
    for (const details of unfolded) details.open = false;
    document.documentElement.classList.remove("printing");
    redraw();
  });
}

startAnswers();
startPictures();
startPair();
startPrinting();
document.addEventListener("click", followLink);
document.body.dataset.ready = "";
