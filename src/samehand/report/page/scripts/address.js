// Every text, group, pair and picture has an address, and Back and reload return to the same place.
const address = (parts) => `#${new URLSearchParams(parts)}`;
const textAddress = (text) => address({ text: data.ids[text] });
const groupAddress = (group) => address({ group: data.groupNumbers[group] });
const pairAddress = (a, b) => address({ pair: data.ids[a], and: data.ids[b] });
const here = () => new URLSearchParams(location.hash.slice(1));

const SETTLED = 200; // milliseconds without scrolling; browsers limit how often history may be written
let depth = -1; // how many steps Back stays on this page
let saving;

/** Keep something with this step of the history. */
const remember = (facts, hash) => history.replaceState({ ...history.state, ...facts }, "", hash);
const stops = () => [...document.querySelectorAll("main > div:not([hidden]) :is(a, button, input, select, summary, [tabindex])")];

function rememberPlace() {
  clearTimeout(saving);
  const open = [...document.querySelectorAll("main > div:not([hidden]) details")].map((details) => details.open);
  remember({ top: scrollY, focus: stops().indexOf(document.activeElement), open });
}

/** False if the reader has not been at this step before. */
function restorePlace() {
  const { top, focus, open } = history.state;
  if (top === undefined) return false;
  document.querySelectorAll("main > div:not([hidden]) details").forEach((details, n) => (details.open = open[n]));
  (stops()[focus] ?? $("main > div:not([hidden]) h1")).focus({ preventScroll: true });
  scrollTo(0, top);
  return true;
}

function go(hash, show) {
  rememberPlace();
  history.pushState(null, "", hash);
  (show ?? route)();
}

const goBack = () => (depth > 0 ? history.back() : go("#summary"));

/** Call it on arriving at a step. */
function arrive() {
  clearTimeout(saving);
  depth = history.state?.depth ?? depth + 1;
  remember({ depth });
}

function startAddresses() {
  history.scrollRestoration = "manual";
  addEventListener("popstate", route);
  addEventListener("scroll", () => (clearTimeout(saving), (saving = setTimeout(rememberPlace, SETTLED))));
  addEventListener("beforeunload", rememberPlace);
  document.addEventListener("click", (event) => {
    const hash = event.target.closest("a[href^='#']")?.getAttribute("href");
    if (!hash || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    go(hash);
  });
  document.addEventListener("keydown", ({ key, target }) => {
    if (key === "Escape" && $("#home").hidden && !target.matches("input")) goBack();
  });
  $("#back").addEventListener("click", goBack);
}

