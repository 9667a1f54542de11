// Draws a Chart of canvas_chart.py as SVG. A large run has too many to draw beforehand.
"use strict";
const WIDTH = 600, LEFT = 72, PANEL_HEIGHT = 125, TITLE_HEIGHT = 34, LABELS_HEIGHT = 62, MOST_LABELS = 18;
const seriesColour = (number) => `var(--series-${number + 1})`;

function add(parent, name, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) element.setAttribute(key, value);
  element.textContent = text;
  return parent.appendChild(element);
}

// Round values that enclose all of these.
function ticksAround(values) {
  let [low, high] = values.length ? [Math.min(...values), Math.max(...values)] : [0, 1];
  if (high - low <= Math.abs(high) * 1e-9) [low, high] = [Math.min(low, 0), Math.max(high, 0) || 1];
  const power = 10 ** Math.floor(Math.log10((high - low) / 3));
  const step = [1, 2, 5, 10].map((digit) => digit * power).find((size) => (high - low) / size <= 4);
  const [first, last] = [Math.floor(low / step), Math.ceil(high / step)];
  return Array.from({ length: last - first + 1 }, (_, count) => (first + count) * step);
}

function drawPanel(svg, kind, [title, series], { top, bottom, right, slot }) {
  const known = series.flatMap(([, values]) => values).filter((value) => value !== null);
  const ticks = ticksAround(kind === "bar" ? [0, ...known] : known);
  const up = (value) => bottom - ((value - ticks[0]) / (ticks.at(-1) - ticks[0])) * (bottom - top);
  add(svg, "text", { x: LEFT, y: top - 10, fill: "var(--ink)", "font-size": 11 }, title);
  for (const tick of ticks) {
    const figure = tick.toLocaleString("en", { maximumSignificantDigits: 10 });
    add(svg, "path", { d: `M${LEFT} ${up(tick)}H${right}`, stroke: "var(--line)" });
    add(svg, "text", { x: LEFT - 6, y: up(tick) + 3.5, "text-anchor": "end" }, figure);
  }
  const width = kind === "bar" ? (0.75 * slot) / series.length : 0;
  const crosses = series.flatMap(([, values, wrong], number) => {
    const across = (position) => LEFT + (position + 0.5) * slot + (number - (series.length - 1) / 2) * width;
    const fill = seriesColour(number);
    let line = "";
    values.forEach((value, position) => {
      if (value === null) return;
      const [x, y] = [across(position), up(value)];
      if (kind === "bar") {
        add(svg, "rect", { x: x - width / 2, y: Math.min(y, up(0)), width, height: Math.abs(y - up(0)), fill });
      } else {
        add(svg, "circle", { cx: x, cy: y, r: 2.5, fill });
        line += `${(values[position - 1] ?? null) === null ? "M" : "L"}${x} ${y}`;
      }
    });
    if (line) add(svg, "path", { d: line, fill: "none", stroke: fill, "stroke-width": 1.8 });
    return wrong.filter((position) => values[position] !== null).map((at) => [across(at), up(values[at])]);
  });
  for (const [x, y] of crosses) {
    add(svg, "path", { d: `M${x - 4} ${y - 4}l8 8m0 -8l-8 8`, stroke: "var(--bad)", "stroke-width": 3 });
  }
}

function drawChart([kind, labels, panels]) {
  const bottom = PANEL_HEIGHT * Math.max(panels.length, 2);
  const svg = add(new DocumentFragment(), "svg", {
    viewBox: `0 0 ${WIDTH} ${bottom + LABELS_HEIGHT}`,
    role: "img",
    "aria-label": `A ${kind} chart of the table below`,
    fill: "var(--muted)",
    "font-size": 10,
  });
  const legend = panels[0][1].length > 1 ? panels[0][1] : [];
  const right = WIDTH * (legend.length ? 0.78 : 0.98);
  const [slot, height] = [(right - LEFT) / labels.length, bottom / panels.length];
  panels.forEach((panel, number) => {
    drawPanel(svg, kind, panel, { top: number * height + TITLE_HEIGHT, bottom: (number + 1) * height, right, slot });
  });
  legend.forEach(([name], number) => {
    const y = TITLE_HEIGHT + 16 * number;
    add(svg, "rect", { x: right + 10, y, width: 9, height: 9, fill: seriesColour(number) });
    add(svg, "text", { x: right + 25, y: y + 8, fill: "var(--ink)" }, name);
  });
  const every = Math.ceil(labels.length / MOST_LABELS);
  const slanted = (labels.length / every) * Math.max(...labels.map((label) => label.length)) > 60;
  labels.forEach((label, position) => {
    if (position % every) return;
    const transform = `translate(${LEFT + (position + 0.5) * slot} ${bottom + 15}) rotate(${slanted ? -30 : 0})`;
    add(svg, "text", { transform, "text-anchor": slanted ? "end" : "middle" }, label);
  });
  return svg;
}

