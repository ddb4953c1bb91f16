// Steps through the drawings of ui/page/Film.h. The user's text goes only into textContent.
"use strict";
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const steps = data.steps;
const canvas = byId("canvas");
const graph = byId("graph");
const MARGIN = 40;
const KEPT_EVERY = 16;

function add(parent, tag, text = "") {
  const element = parent.appendChild(document.createElementNS(parent.namespaceURI, tag));
  element.textContent = text;
  return element;
}

const kept = new Map([[-1, []]]);
function stampsAt(index) {
  let at = index;
  while (!kept.has(at)) --at;
  let stamps = kept.get(at);
  while (at < index) {
    const before = stamps;
    stamps = steps[++at].drawing.flatMap((run) =>
      Array.isArray(run) ? before.slice(run[0], run[0] + run[1]) : run);
    if (at % KEPT_EVERY === 0) kept.set(at, stamps);
  }
  return stamps;
}

function elementOf(parent, content) {
  const rest = content.slice(1);
  if (content[0] === "t") return add(parent, "text", rest);
  const path = add(parent, "path");
  if (content[0] === "p") {
    path.setAttribute("d", rest);
    return path;
  }
  const [size, ...tip] = rest.split("\n");
  const [width, height] = size.split(" ");
  path.setAttribute("d", `M0 0H${width}V${height}H0Z`);
  add(path, "title", tip.join("\n"));
  return path;
}

function draw(index) {
  const group = document.createElementNS(graph.namespaceURI, "g");
  let x = 0, y = 0;
  for (const stamp of stampsAt(index)) {
    const [style, content, dx, dy] = data.stamps.slice(4 * stamp, 4 * stamp + 4);
    x += dx;
    y += dy;
    const element = elementOf(group, data.contents[content]);
    element.setAttribute("class", `s${style}`);
    element.setAttribute("transform", `translate(${x / data.parts} ${y / data.parts})`);
  }
  graph.replaceChildren(group);
}

// One frame for all steps of a graph, so that what a step leaves alone stays still.
const frames = new Map();
for (const { graph: id, bounds: [x, y, width, height] } of steps) {
  const [left, top, right, bottom] = frames.get(id) ?? [x, y, x, y];
  frames.set(id, [Math.min(left, x), Math.min(top, y), Math.max(right, x + width), Math.max(bottom, y + height)]);
}

let current = -1;
let zoom = 1;

function aim(moved) {
  const step = steps[current];
  const [left, top, right] = frames.get(step.graph);
  const bottom = step.bounds[1] + step.bounds[3];
  const view = [left - MARGIN, top - MARGIN, right - left + 2 * MARGIN, bottom - top + 2 * MARGIN];
  graph.setAttribute("viewBox", view.join(" "));
  graph.setAttribute("width", view[2] * zoom);
  graph.setAttribute("height", view[3] * zoom);
  if (!step.focus && !moved) return;
  const [x, y, width, height] = step.focus ?? [step.bounds[0] + step.bounds[2] / 2, top, 0, 0];
  const reveal = (start, size, scroll, room) =>
    !moved && start >= scroll && start + size <= scroll + room
      ? scroll : start - Math.max(MARGIN, (room - size) / 2);
  canvas.scrollTo(
    reveal((x - view[0]) * zoom, width * zoom, canvas.scrollLeft, canvas.clientWidth),
    reveal((y - view[1]) * zoom, height * zoom, canvas.scrollTop, canvas.clientHeight));
}

// A pass's row stands above its rewrites, although its state comes after them.
const rows = steps.map((step, index) => {
  const row = document.createElement("button");
  row.className = step.rewrite ? "rewrite" : "";
  for (const text of [step.rewrite ?? step.title, (step.label ?? "") + (step.notes.length ? " ✎" : ""), step.ops])
    add(row, "span", text);
  row.onclick = () => show(index);
  return row;
});
const rank = (index) => steps[index].pass + (steps[index].rewrite ? 0.5 : 0);
byId("steps").append(...[...rows.keys()].sort((a, b) => rank(a) - rank(b)).map((index) => rows[index]));

function show(index) {
  const step = steps[index];
  if (!step) return;
  const moved = steps[current]?.graph !== step.graph;
  current = index;
  draw(index);
  byId("position").textContent = step.position;
  byId("caption").replaceChildren();
  for (const [text, isBold] of step.caption) add(byId("caption"), isBold ? "b" : "span", text);
  byId("notes").replaceChildren();
  for (const [title, text] of step.notes) {
    add(byId("notes"), "h2", title);
    add(byId("notes"), "p", text);
  }
  rows.forEach((row, at) => {
    row.hidden = Boolean(steps[at].rewrite) && steps[at].pass !== step.pass && !steps[at].notes.length;
    row.setAttribute("aria-current", at === index);
  });
  rows[index].scrollIntoView({ block: "nearest" });
  byId("previous").disabled = index === 0;
  byId("next").disabled = index === steps.length - 1;
  aim(moved);
  history.replaceState(null, "", `#${step.id}`);
}

function showPass(direction) {
  let index = current + direction;
  while (steps[index]?.rewrite) index += direction;
  show(index);
}

function zoomBy(factor) {
  zoom = Math.min(4, Math.max(0.05, zoom * factor));
  aim(true);
}

const keys = {
  ArrowLeft: () => show(current - 1),
  ArrowRight: () => show(current + 1),
  ArrowUp: () => showPass(-1),
  ArrowDown: () => showPass(+1),
  Home: () => show(0),
  End: () => show(steps.length - 1),
  "-": () => zoomBy(0.8),
  "+": () => zoomBy(1.25),
  "=": () => zoomBy(1.25),
};
byId("previous").onclick = keys.ArrowLeft;
byId("next").onclick = keys.ArrowRight;
byId("smaller").onclick = keys["-"];
byId("larger").onclick = keys["+"];
addEventListener("keydown", (event) => {
  if (!Object.hasOwn(keys, event.key) || event.ctrlKey || event.altKey || event.metaKey) return;
  event.preventDefault();
  keys[event.key]();
});

const indexOf = (id) => steps.findIndex((step) => step.id === id);
addEventListener("hashchange", () => {
  const index = indexOf(location.hash.slice(1));
  if (index !== current) show(index);
});

add(document.head, "style", data.styles.map((style, index) => `.s${index}{${style}}`).join(""));
document.title = byId("title").textContent = data.title;
byId("origin").textContent = data.origin;
const linked = indexOf(location.hash.slice(1));
show(linked < 0 ? Math.max(0, indexOf(data.start)) : linked);
