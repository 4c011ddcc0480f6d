// What the pages share. Names come from files, so they only ever become text nodes.
"use strict";

const data = JSON.parse(document.getElementById("data").textContent);
const COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#7a4fa3", "#666"];
const colourOf = index => COLOURS[index % COLOURS.length];
const distinct = values => [...new Set(values)];

function add(parent, tag, attributes = {}, text = undefined) {
  const isDrawn = tag === "svg" || parent instanceof SVGElement;
  const child = isDrawn ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) child.setAttribute(name, value);
  if (text !== undefined) child.textContent = text;
  return parent.appendChild(child);
}

const heading = title => add(document.body, "h2", {}, title);

function table(header, rows) {
  const element = add(document.body, "table");
  for (const cells of [header, ...rows]) {
    const row = add(element, "tr");
    for (const cell of cells) add(row, cells === header ? "th" : "td", {}, cell);
  }
}

function ticksOf({low, high, isLogarithmic, count}) {
  const ticks = [];
  if (isLogarithmic) {
    const digits = high / low > 1000 ? [1] : [1, 2, 5];
    for (let power = Math.floor(Math.log10(low)); 10 ** power <= high; ++power) {
      ticks.push(...digits.map(digit => digit * 10 ** power));
    }
  } else {
    const unit = 10 ** Math.floor(Math.log10((high - low) / 7));
    const step = unit * [1, 2, 5, 10].find(factor => (high - low) / (unit * factor) <= 7);
    for (let index = Math.ceil(low / step); index * step <= high; ++index) ticks.push(index * step);
  }
  // An axis with a count numbers that many things, from 0.
  const names = tick => count === undefined || (Number.isInteger(tick) && tick >= 0 && tick < count);
  return ticks.filter(tick => tick >= low && tick <= high && names(tick)).map(tick => Number(tick.toPrecision(8)));
}

function scaleOf({low, high, isLogarithmic}, from, to) {
  const warp = isLogarithmic ? Math.log : value => value;
  return value => from + (to - from) * (warp(value) - warp(low)) / (warp(high) - warp(low));
}

// Draws two axes, each {label, low, high, isLogarithmic}. Gives the clipped area between them, and its scales.
function frame(parent, across, up, width, height) {
  const [left, right, top, bottom] = [52, width - 12, 8, height - 36];
  const svg = add(parent, "svg", {width, height, viewBox: `0 0 ${width} ${height}`, "text-anchor": "middle"});
  const [x, y] = [scaleOf(across, left, right), scaleOf(up, bottom, top)];
  for (const tick of ticksOf(across)) {
    add(svg, "path", {d: `M${x(tick)} ${top}V${bottom}`, stroke: "#eee"});
    add(svg, "text", {x: x(tick), y: bottom + 14}, tick);
  }
  for (const tick of ticksOf(up)) {
    add(svg, "path", {d: `M${left} ${y(tick)}H${right}`, stroke: "#eee"});
    add(svg, "text", {x: left - 4, y: y(tick) + 4, "text-anchor": "end"}, tick);
  }
  add(svg, "text", {x: (left + right) / 2, y: height - 6}, across.label);
  add(svg, "text", {transform: `translate(11 ${(top + bottom) / 2}) rotate(-90)`}, up.label);
  const box = {x: left, y: top, width: right - left, height: bottom - top};
  add(svg, "rect", {...box, fill: "none", stroke: "#888"});
  return {area: add(svg, "svg", {...box, viewBox: Object.values(box).join(" "), fill: "none"}), x, y};
}

// One group of bars for each row, {name, values}, with a bar for each run that has a value.
function bars(rows, runNames, unit) {
  const [left, length, thickness] = [300, 620, 12];
  const pitch = runNames.length * thickness + 6;
  const largest = Math.max(...rows.flatMap(row => row.values).filter(Number.isFinite), Number.MIN_VALUE);
  if (runNames.length > 1) {
    const legend = add(document.body, "p", {class: "legend"});
    runNames.forEach((name, run) => add(legend, "span", {style: `color: ${colourOf(run)}`}, `■ ${name}`));
  }
  const [width, height] = [left + length + 120, rows.length * pitch];
  const svg = add(document.body, "svg", {width, height, viewBox: `0 0 ${width} ${height}`});
  rows.forEach(({name, values}, row) => {
    add(svg, "text", {x: left - 6, y: (row + 0.5) * pitch + 1, "text-anchor": "end"}, name);
    values.forEach((value, run) => {
      if (!Number.isFinite(value)) return;
      const [y, bar] = [row * pitch + run * thickness, length * value / largest];
      add(svg, "rect", {x: left, y, width: bar, height: thickness - 1, fill: colourOf(run)});
      add(svg, "text", {x: left + bar + 4, y: y + thickness - 2}, `${value.toFixed(1)} ${unit}`);
    });
  });
}
