// The page of `winnow check --html`. A second run has open markers and dashed lines.

const SECTIONS = [
  {measure: "efficiency", title: "Tracking efficiency", label: "efficiency [%]", scale: 100, top: 102},
  {measure: "ghost_rate", title: "Ghost rate", label: "ghosts [%]", scale: 100},
  {measure: "momentum_resolution", title: "Momentum resolution", label: "δp/p [%]", scale: 100},
  {measure: "ip_resolution", title: "Impact parameter", label: "in x or y [µm]", scale: 1000},
  {measure: "vertex_resolution", title: "Primary-vertex resolution", label: "resolution [µm]", scale: 1000},
  {measure: "muon_id", title: "Muon identification", label: "identified as muons [%]", scale: 100, top: 102},
  {measure: "electron_id", title: "Electron identification", label: "identified as electrons [%]", scale: 100, top: 102},
  {measure: "energy_over_p", title: "ECAL energy over momentum", label: "share of the tracks [%]", scale: 100},
  {measure: "photon_efficiency", title: "Photon efficiency", label: "found [%]", scale: 100, top: 102},
  {measure: "energy_resolution", title: "Photon energy resolution", label: "δE/E [%]", scale: 100},
  {measure: "mass", title: "Mass peaks", label: "share of the pairs [%]", scale: 100},
  {measure: "line_efficiency", title: "Lines on the signal", label: "efficiency [%]", scale: 100, top: 102},
];
// A bin with fewer entries says too little to draw.
const FEWEST_ENTRIES = 5;
const MAGNET_CENTRE_MM = 5300;
const DARKEST_ET_MEV = 800;
const TRACK_COLOURS = {velo: "#bbb", long: COLOURS[0], downstream: COLOURS[2], selected: COLOURS[1]};

function pointsOf(curve, scale) {
  const {edges, values, entries, is_ratio: isRatio} = curve;
  return values.flatMap((value, bin) => {
    if (value === null || entries[bin] < FEWEST_ENTRIES) return [];
    const error = isRatio ? Math.sqrt(value * (1 - value) / entries[bin]) : value / Math.sqrt(entries[bin]);
    return [{low: edges[bin], high: edges[bin + 1], value: scale * value, error: scale * error}];
  });
}

function plot(parent, section, curves, groupsOf) {
  const {variable, edges, is_logarithmic: isLogarithmic} = curves[0];
  const highest = Math.max(...curves.flatMap(curve => curve.points.map(point => point.value)));
  const across = {label: variable, low: edges[0], high: edges.at(-1), isLogarithmic};
  const up = {label: section.label, low: 0, high: section.top ?? (1.2 * highest || 1)};
  const {area, x, y} = frame(parent, across, up, section.measure === "line_efficiency" ? 520 : 262, 230);
  for (const {points, series, run, colour} of curves) {
    const group = add(area, "g", {stroke: colour});
    groupsOf.get(series).push(group);
    const middle = point => (x(point.low) + x(point.high)) / 2;
    const line = points.map(point => `${middle(point)},${y(point.value)}`).join(" ");
    add(group, "polyline", {points: line, "stroke-dasharray": run ? "3 3" : "none"});
    for (const point of points) {
      add(group, "path", {d: `M${middle(point)} ${y(point.value - point.error)}V${y(point.value + point.error)}`});
      const marker = add(group, "circle", {cx: middle(point), cy: y(point.value), r: 2.4, fill: run ? "white" : colour});
      add(marker, "title", {}, `${series}: ${point.value.toPrecision(3)} ± ${point.error.toPrecision(2)}`);
    }
  }
}

function drawSection(section) {
  const curves = data.runs
    .flatMap(({report}, run) => report.physics.curves.map(curve => ({...curve, run})))
    .filter(curve => curve.measure === section.measure)
    .map(curve => ({...curve, points: pointsOf(curve, section.scale)}))
    .filter(curve => curve.points.some(point => point.value > 0));
  if (curves.length === 0) return;
  const box = add(document.body, "section");
  add(box, "h2", {}, section.title);
  const [legend, plots] = [add(box, "div", {class: "legend"}), add(box, "div", {class: "plots"})];
  const names = distinct(curves.map(curve => curve.series));
  const groupsOf = new Map(names.map(name => [name, []]));
  // Where there are more series than colours, those that reach highest are shown first, and each has its own colour.
  const peakOf = name => Math.max(...curves.filter(it => it.series === name).flatMap(it => it.points.map(p => p.value)));
  if (names.length > COLOURS.length) names.sort((a, b) => peakOf(b) - peakOf(a));
  for (const curve of curves) curve.colour = colourOf(names.indexOf(curve.series));
  for (const variable of distinct(curves.map(curve => curve.variable)).sort()) {
    plot(plots, section, curves.filter(curve => curve.variable === variable), groupsOf);
  }

  names.forEach((name, index) => {
    const label = add(legend, "label", {style: `color: ${colourOf(index)}`});
    const tick = add(label, "input", {type: "checkbox", style: `accent-color: ${colourOf(index)}`});
    label.append(name);
    tick.checked = index < COLOURS.length;
    tick.onchange = () => groupsOf.get(name).forEach(group => group.classList.toggle("unseen", !tick.checked));
    tick.onchange();
  });
}

function drawSummary() {
  const percent = key => ({report}) => report.physics[key]?.value?.toLocaleString("en", {style: "percent", minimumFractionDigits: 2}) ?? "";
  const rows = [
    ["sequence", ({report}) => report.sequence],
    ["events", ({report}) => report.events.read],
    ["long efficiency above 5 GeV", percent("long_efficiency_p5")],
    ["long ghosts", percent("long_ghost_rate")],
    ["photon efficiency above 2 GeV", percent("photon_efficiency")],
    ["signal efficiency", percent("signal_efficiency")],
    ["markers", run => (run === data.runs[0] ? "● solid" : "○ dashed")],
  ];
  const cells = rows.map(([name, cell]) => [name, ...data.runs.map(cell)]).filter(row => row.slice(1).some(Boolean));
  table(["", ...data.runs.map(run => run.name)], cells);
}

// A signal sample has no rates, so its lines get their share of its events.
function drawLines() {
  const hasRates = data.runs.every(({report}) => report.has_rates !== false);
  const figure = (report, line) => (hasRates ? line.rate_khz : 100 * line.events / report.events.read);
  const names = distinct(data.runs.flatMap(({report}) => Object.keys(report.lines)));
  const rows = names
    .map(name => ({name, values: data.runs.map(({report}) => report.lines[name] && figure(report, report.lines[name]))}))
    .filter(row => row.values.some(value => value > 0));
  if (rows.length === 0) return;
  heading(`${hasRates ? "Rates at 30 MHz" : "Shares of the events"}, of the lines that fired`);
  bars(rows, data.runs.map(run => run.name), hasRates ? "kHz" : "%");
}

// A track is straight between its hits, except across the magnet.
function pathOf({path, tx}, x, y) {
  return path.map(([z, across], index) => {
    const [lastZ, lastX] = path[index - 1] ?? [];
    const end = `${x(z)} ${y(across)}`;
    if (index === 0) return `M${end}`;
    if (lastZ > MAGNET_CENTRE_MM || z < MAGNET_CENTRE_MM) return `L${end}`;
    return `Q${x(MAGNET_CENTRE_MM)} ${y(lastX + tx * (MAGNET_CENTRE_MM - lastZ))} ${end}`;
  }).join("");
}

function drawEvent({run, event, lines, hits, tracks, vertices}) {
  if (hits.length === 0) return;
  heading(`Event ${event} of run ${run}, from above`);
  const legend = add(document.body, "div", {class: "legend"});
  for (const [name, colour] of Object.entries(TRACK_COLOURS)) add(legend, "span", {style: `color: ${colour}`}, `━ ${name}`);
  add(legend, "span", {}, "◯ primary vertex");
  add(legend, "span", {}, lines.length > 0 ? `It fired ${lines.join(", ")}.` : "It fired no line.");
  const plots = add(document.body, "div", {class: "plots"});
  const farthest = hits.reduce((z, hit) => Math.max(z, hit[0]), 1000);
  for (const [low, high, reach, width] of [[-320, 780, 55, 520], [-500, 1.03 * farthest, 4000, 790]]) {
    const {area, x, y} = frame(plots, {label: "z [mm]", low, high}, {label: "x [mm]", low: -reach, high: reach}, width, 320);
    const dots = hits.map(([z, across]) => `M${x(z).toFixed(1)} ${y(across).toFixed(1)}h0`).join("");
    add(area, "path", {d: dots, stroke: "#555", "stroke-width": 1.3, "stroke-linecap": "round"});
    for (const track of [...tracks].sort((a, b) => a.is_selected - b.is_selected)) {
      const stroke = TRACK_COLOURS[track.is_selected ? "selected" : track.type];
      add(area, "path", {d: pathOf(track, x, y), stroke, "stroke-width": track.is_selected ? 1.8 : 0.5});
    }
    for (const [z, across] of vertices) add(area, "circle", {cx: x(z), cy: y(across), r: 4, stroke: "black"});
  }
}

function drawClusters({event, clusters}) {
  if (!clusters?.length) return;
  heading(`Clusters of event ${event} in the ECAL`);
  const legend = add(document.body, "div", {class: "legend"});
  add(legend, "span", {}, "A colour for each cluster, darker with more transverse energy");
  add(legend, "span", {}, "◯ photon");
  const axis = (label, reach) => ({label, low: -reach, high: reach});
  const {area, x, y} = frame(add(document.body, "div", {class: "plots"}), axis("x [mm]", 3950), axis("y [mm]", 3250), 864, 694);
  clusters.forEach((cluster, index) => {
    const group = add(area, "g", {fill: colourOf(index), class: "cluster"});
    add(group, "title", {}, `${(cluster.energy / 1000).toFixed(1)} GeV`);
    for (const [across, up, side, et] of cluster.cells) {
      const width = x(side) - x(0);
      const opacity = Math.min(0.15 + Math.sqrt(et / DARKEST_ET_MEV), 1).toFixed(2);
      add(group, "rect", {x: x(across - side / 2), y: y(up + side / 2), width, height: width, opacity});
    }
    if (cluster.is_photon) add(group, "circle", {cx: x(cluster.x), cy: y(cluster.y), r: 7, stroke: "black", fill: "none"});
  });
}

drawSummary();
if (data.display) [drawEvent, drawClusters].forEach(draw => draw(data.display));
SECTIONS.forEach(drawSection);
drawLines();
