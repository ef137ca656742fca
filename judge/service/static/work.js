// The work's pane: drawn pages, a sheet's colours and formulas, and links to quoted words.
"use strict";

// The content policy allows no inline styles, so a sheet's own come as data.
for (const cell of document.querySelectorAll(".cells-grid :is([data-fill], [data-colour], [data-width])")) {
  const { fill, colour, width } = cell.dataset;
  if (fill) cell.style.backgroundColor = fill;
  if (colour) cell.style.color = colour;
  if (width) cell.style.minWidth = cell.style.width = `${width}px`;
}

function selectCell(cell) {
  const grid = cell.closest(".cells-grid");
  const bar = grid.previousElementSibling;
  grid.querySelector(".selected")?.classList.remove("selected");
  cell.classList.add("selected");
  bar.querySelector("b").textContent = cell.dataset.at;
  const output = bar.querySelector("span");
  const { formula, value } = cell.dataset;
  output.textContent = formula ? formula + (value ? `  →  ${value}` : "") : (value ?? cell.textContent);
  output.className = formula ? "is-formula" : "";
}

// The nearest cell that way, stepping over those that a merged cell covers.
function neighbour(grid, cell, down, right) {
  const letters = [...grid.querySelectorAll("thead th")].map((heading) => heading.textContent);
  const [, column, row] = cell.dataset.at.match(/([A-Z]+)(\d+)/);
  for (let step = 1; step < 50; step++) {
    const found = grid.querySelector(`[data-at="${letters[letters.indexOf(column) + step * right]}${Number(row) + step * down}"]`);
    if (found) return found;
  }
  return cell;
}

for (const grid of document.querySelectorAll(".cells-grid")) {
  grid.addEventListener("click", (event) => event.target.closest("td") && selectCell(event.target.closest("td")));
  grid.addEventListener("keydown", (event) => {
    const way = { ArrowDown: [1, 0], ArrowUp: [-1, 0], ArrowRight: [0, 1], ArrowLeft: [0, -1] }[event.key];
    if (!way) return;
    const current = grid.querySelector(".selected");
    const next = current ? neighbour(grid, current, ...way) : grid.querySelector("td");
    selectCell(next);
    next.scrollIntoView({ block: "nearest", inline: "nearest" });
    event.preventDefault();
  });
}

function whenLoaded(image, then) {
  if (image.complete && image.naturalWidth) then();
  else image.addEventListener("load", then, { once: true });
}

function textInstead(drawn, reason) {
  const notice = Object.assign(document.createElement("p"), { className: "notice" });
  notice.textContent = `${drawn.dataset.failed} ${reason}`;
  drawn.closest(".shown-file").querySelector(".as-text")?.setAttribute("open", "");
  drawn.replaceWith(notice);
}

// The page holds the first picture. LibreOffice may take seconds to say how many more there are.
async function addPages(drawn) {
  const first = drawn.querySelector("a");
  try {
    const response = await fetch(drawn.dataset.pages);
    const { pages, detail } = await response.json();
    if (!response.ok) return textInstead(drawn, detail);
    drawn.querySelector("p")?.remove();
    const every = Array.from({ length: pages }, (_, at) => at + 1);
    const only = drawn.dataset.only?.split(" ").map(Number);
    // An older LibreOffice breaks a sheet into pages, and then all are shown.
    const isKnown = !only || pages === Number(drawn.dataset.sheets);
    if (!isKnown) first.remove();
    for (const page of isKnown ? (only ?? every).slice(1) : every) {
      const image = Object.assign(new Image(), { loading: "lazy", alt: `${page} / ${pages}` });
      const link = first.cloneNode();
      link.href = image.src = first.getAttribute("href").replace(/\/pages\/\d+(?=\?|$)/, `/pages/${page}`);
      whenLoaded(image, () => image.classList.add("loaded"));
      link.append(image);
      drawn.append(link);
    }
  } catch {
    textInstead(drawn, "");
  }
}

const onceSeen = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter((entry) => entry.isIntersecting)) {
    onceSeen.unobserve(target);
    addPages(target);
  }
}, { rootMargin: "2000px" });
document.querySelectorAll(".drawn[data-pages]").forEach((drawn) => onceSeen.observe(drawn));

// A cited page opens at its highlight, which is the first row with the marker's yellow.
function scrollToHighlight(image) {
  const canvas = Object.assign(document.createElement("canvas"), { width: 300, height: 400 });
  const context = canvas.getContext("2d");
  context.drawImage(image, 0, 0, 300, 400);
  const { data } = context.getImageData(0, 0, 300, 400);
  const at = data.findIndex((red, i) => i % 4 === 0 && red > 235 && Math.abs(data[i + 1] - 226) < 20 && data[i + 2] < 120);
  const box = image.closest(".drawn");
  if (at >= 0) box.scrollTop = (at / data.length) * image.clientHeight - box.clientHeight / 3;
}

for (const image of document.querySelectorAll(".drawn img")) {
  const drawn = image.closest(".drawn");
  whenLoaded(image, () => {
    image.classList.add("loaded");
    if (drawn.matches(".cited-page")) scrollToHighlight(image);
  });
  if (drawn.matches(".cited-page")) image.addEventListener("error", () => textInstead(drawn, ""));
}

// Quoted words are compared by their letters and digits alone.
const lettersOf = (text) => [...text.matchAll(/[\p{L}\p{N}]/gu)];
const folded = (letter) => letter.toLowerCase().replace("ё", "е")[0];

function deliveredLetters() {
  const places = [];
  for (const root of document.querySelectorAll(".delivered")) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    for (let node; (node = walker.nextNode()); ) {
      if (node.parentElement.closest("summary, .cells-grid th, .formula-bar, .notice, .badge")) continue;
      for (const match of lettersOf(node.data)) places.push({ node, at: match.index, letter: match[0] });
    }
  }
  return places;
}

const folds = (text) => lettersOf(text).map((match) => folded(match[0])).join("");

// Where each of the quotes that the work holds first stands in it.
function rangesOf(quotes) {
  const places = quotes.length ? deliveredLetters() : [];
  const whole = places.map((place) => folded(place.letter)).join("");
  return quotes.map(folds).filter((sought) => sought && whole.includes(sought)).map((sought) => {
    const [first, last] = [0, sought.length - 1].map((step) => places[whole.indexOf(sought) + step]);
    return new StaticRange({ startContainer: first.node, startOffset: first.at, endContainer: last.node, endOffset: last.at + last.letter.length });
  });
}

function markQuotes(links) {
  const places = links.length ? deliveredLetters() : [];
  const whole = places.map((place) => folded(place.letter)).join("");
  const marked = new Map();
  const starts = links.map((link) => {
    const sought = folds(link.dataset.quote);
    const start = sought ? whole.indexOf(sought) : -1;
    for (let at = start; start >= 0 && at < start + sought.length; at++) marked.set(at, null);
    return start;
  });
  // From the end backwards, so that splitting a text leaves the earlier offsets true.
  const indexes = [...marked.keys()].sort((a, b) => b - a);
  for (let i = 0; i < indexes.length; i++) {
    const last = places[indexes[i]];
    const run = [indexes[i]];
    while (indexes[i + 1] === indexes[i] - 1 && places[indexes[i + 1]].node === last.node) run.push(indexes[++i]);
    const range = new Range();
    range.setStart(last.node, places[indexes[i]].at);
    range.setEnd(last.node, last.at + last.letter.length);
    const mark = Object.assign(document.createElement("mark"), { className: "quoted", id: `quote-${indexes[i]}` });
    range.surroundContents(mark);
    run.forEach((at) => marked.set(at, mark));
  }
  links.forEach((link, number) => {
    // A quotation from a sheet begins with its cell's address.
    const cell = document.querySelectorAll(`.delivered td[data-at="${link.dataset.quote.match(/^[A-Z]+\d+(?=:)/)?.[0]}"][data-formula]`);
    const target = marked.get(starts[number]) ?? [...cell].find((each) => link.dataset.quote.includes(each.dataset.formula));
    if (target) link.href = `#${target.id}`;
    else link.removeAttribute("href");
    link.classList.toggle("unlinked", !target);
  });
}

function reveal(hash) {
  let target = null;
  try {
    target = document.getElementById(decodeURIComponent(hash.slice(1)));
  } catch {}
  if (!target?.matches(".cells-grid td, mark.quoted")) return false;
  for (let part = target; (part = part.parentElement.closest("details")); ) part.open = true;
  document.querySelector("mark.current")?.classList.remove("current");
  if (target.matches("td")) selectCell(target);
  else target.classList.add("current");
  target.scrollIntoView({ block: "center", inline: "center" });
  return true;
}

markQuotes([...document.querySelectorAll("a[data-quote]")]);
document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href^="#"]');
  if (link && reveal(link.hash)) event.preventDefault();
});
reveal(location.hash);
