// The page of `winnow thresholds --html`.

heading("Efficiency against rate, on the events that were not tuned on");
const highestRate = 1.05 * Math.max(...data.curve.map(point => point.rate_khz), 1);
data.signal_names.forEach((name, signal) => {
  const figure = add(document.body, "section");
  add(figure, "p", {}, name);
  const across = {label: "rate [kHz]", low: 0, high: highestRate};
  const {area, x, y} = frame(figure, across, {label: "efficiency", low: 0, high: 1}, 360, 240);
  const placeOf = point => [x(point.rate_khz), y(point.signals[signal].efficiency)];
  add(area, "polyline", {points: data.curve.map(placeOf).join(" "), stroke: colourOf(0)});
  const [cx, cy] = placeOf(data.held_out);
  add(area, "circle", {cx, cy, r: 4, fill: colourOf(1)});
});

heading("Rates in kHz");
const rateText = line => `${line.rate_khz.toFixed(1)} ± ${line.rate_error_khz.toFixed(1)}`;
table(["line", "all events", "those not tuned on"],
      Object.entries(data.lines).map(([name, line]) => [name, rateText(line), rateText(data.held_out.lines[name])]));

heading("Thresholds");
table(["property", "value"], Object.entries(data.chosen));
