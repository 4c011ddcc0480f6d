// The page of `winnow align`.

const KINDS = {
  velo_half: "Velo half", velo_module: "Velo module", ut_layer: "UT layer", ut_stave: "UT stave",
  scifi_layer: "SciFi layer", scifi_module: "SciFi module",
};
// A mean of fewer hits says too little to draw.
const FEWEST_HITS = 10;
const MOST_ROWS = 200;
const thousandfold = value => (1000 * value).toFixed(1);

// Each series is a list of {number, value, error}.
function plotByElement(parent, kind, label, allSeries) {
  const points = allSeries.flat();
  if (points.length === 0) return;
  const ends = points.flatMap(({value, error}) => [value - error, value + error]);
  const [low, high] = [Math.min(...ends), Math.max(...ends)];
  const margin = 0.05 * (high - low) || 1;
  const count = Math.max(...points.map(point => point.number)) + 1;
  const across = {label: KINDS[kind], low: -1, high: count, count};
  const width = across.high > 40 ? 430 : 215;
  const {area, x, y} = frame(parent, across, {label, low: low - margin, high: high + margin}, width, 190);
  allSeries.forEach((series, index) => {
    const colour = colourOf(allSeries.length - 1 - index);
    for (const {number, value, error} of series) {
      add(area, "path", {d: `M${x(number)} ${y(value - error)}V${y(value + error)}`, stroke: colour});
      const marker = add(area, "circle", {cx: x(number), cy: y(value), r: 1.8, fill: colour});
      add(marker, "title", {}, `${KINDS[kind]} ${number}: ${value.toPrecision(3)} ± ${error.toPrecision(2)}`);
    }
  });
}

function section(title, text) {
  heading(title);
  add(document.body, "p", {}, text);
  return add(document.body, "div", {class: "plots"});
}

function beforeAndAfter(kind, axis, pointOf) {
  const wanted = row => row.kind === kind && row.axis === axis && row.hits + row.misses >= FEWEST_HITS;
  return [data.residuals.before, data.residuals.after].map(rows => rows.filter(wanted).map(pointOf));
}

function listChannels(title, rows) {
  heading(`${title}: ${rows.reduce((sum, row) => sum + row.channels, 0)}`);
  if (rows.length === 0) return;
  const cells = row => [`${KINDS[row.kind]} ${row.number}`, row.first_lhcbid, row.channels, row.hits];
  table(["in", "first LHCbID", "channels", "hits"], rows.slice(0, MOST_ROWS).map(cells));
  if (rows.length > MOST_ROWS) add(document.body, "p", {}, `alignment.json has all ${rows.length} rows.`);
}

const {before, after} = data.long_tracks;
const ending = data.has_settled ? "The fit has settled." : "The fit has not settled: align again from this folder, with more events.";
add(document.body, "p", {}, `${data.events.used} events had ${before} good long tracks before, and have ${after} now. ${ending}`);
table(["beam", "before", "after", "error"], Object.entries(data.beam).map(([name, fit]) =>
  [`${name} [${name.startsWith("t") ? "µrad" : "µm"}]`,
   ...[fit.before, fit.value, fit.error].map(value => thousandfold(name.startsWith("t") ? 1000 * value : value))]));

const residuals = section("Mean residuals", "Orange is before, and blue after.");
for (const kind of Object.keys(KINDS)) {
  for (const axis of ["x", "y"]) {
    const pointOf = row => ({number: row.number, value: 1000 * row.mean, error: 1000 * row.error});
    plotByElement(residuals, kind, `residual in ${axis} [µm]`, beforeAndAfter(kind, axis, pointOf));
  }
}

const movements = section("Movements", "A module's is beyond that of its half or layer. Those left alone are not drawn.");
for (const kind of Object.keys(KINDS)) {
  const rows = data.movements.filter(row => row.kind === kind && row.error > 0);
  for (const name of distinct(rows.map(row => row.movement))) {
    const [unit, scale] = name.startsWith("r") ? ["µrad", 1e6] : ["µm", 1e3];
    const pointOf = row => ({number: row.number, value: scale * row.value, error: scale * row.error});
    plotByElement(movements, kind, `${name} [${unit}]`, [rows.filter(row => row.movement === name).map(pointOf)]);
  }
}

const efficiencies = section("Hit efficiencies", "Orange is before, and blue after.");
for (const kind of ["velo_module", "ut_stave", "scifi_module"]) {
  const pointOf = ({number, hits, misses}) =>
    ({number, value: 100 * hits / (hits + misses), error: 100 * Math.sqrt(hits * misses / (hits + misses) ** 3)});
  plotByElement(efficiencies, kind, "tracks with a hit [%]", beforeAndAfter(kind, "x", pointOf));
}

listChannels("Dead channels", data.dead);
listChannels("Hot channels", data.hot);

heading("Passes");
table(["pass", "events", "long tracks", "step in the Velo [µm]", "in the UT [µm]", "in the SciFi [µm]"], data.passes.map((pass, index) =>
  [index + 1, pass.events, pass.long_tracks, ...Object.values(pass.step).map(thousandfold)]));
