// The page of `winnow compare --html`.

const runNames = data.runs.map(run => run.name);
table(data.table[0], data.table.slice(1));

heading("Throughput");
bars([{name: "all streams", values: data.runs.map(run => run.throughput_hz / 1000)}], runNames, "kHz");

const algorithms = distinct(data.runs.flatMap(run => Object.keys(run.algorithm_microseconds)));
if (algorithms.length > 0) {
  heading("Time for each event, in one stream");
  const rows = algorithms.map(name => ({name, values: data.runs.map(run => run.algorithm_microseconds[name])}));
  bars(rows, runNames, "µs");
}
