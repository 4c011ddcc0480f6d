"""What is checked and measured on the device."""

import functools
import json
import re
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from . import events, machine
from .steps import Steps, Word

Report = dict[str, Any]

TRIGGERS = ["hlt1_2020", "hlt1_pp"]
CLUSTERINGS = ["calo_3x3", "calo_topological"]
EVENTS_IN_FLIGHT = 8192  # in all streams together, while their number is scanned
EVENTS_IN_A_CASE = 200
EVENTS_IN_A_SMOKE_TEST = 4
KEEP_ALL = ["--set", "Hlt1Passthrough.prescale=1"]

NO_GRAPHS = {"WINNOW_GRAPHS": "0"}
EAGER_LOADING = {"CUDA_MODULE_LOADING": "EAGER", "HIP_ENABLE_DEFERRED_LOADING": "0"}
BLOCKING = {"CUDA_LAUNCH_BLOCKING": "1", "AMD_SERIALIZE_KERNEL": "3"}
# The environments to try, from the one that costs least speed to the one that costs most.
SMOKE_TESTS: dict[str, dict[str, str]] = {
    "smoke test": {},
    "smoke test with eager loading": EAGER_LOADING,
    "smoke test without graphs": NO_GRAPHS,
    "smoke test without graphs, blocking and with eager loading": NO_GRAPHS | BLOCKING | EAGER_LOADING,
}

# What NVIDIA's tools say where a sandbox or a setting keeps them from the card.
REFUSAL = re.compile(
    "Device not supported|before first instrumented API call|Failed to initialize the profiler|ERR_NVGPUCTRPERM"
)
NCU_SECTIONS = ["SpeedOfLight", "LaunchStats", "Occupancy", "MemoryWorkloadAnalysis", "WarpStateStats"]
CARD_QUERY = (
    "name,driver_version,memory.total,power.limit,pcie.link.gen.current,pcie.link.gen.max,pcie.link.width.current"
)


class Parts:
    def __init__(self, steps: Steps, bundle: Path, work: Path, event_count: int) -> None:
        self.steps, self.bundle, self.work, self.event_count = steps, bundle, work, event_count
        self.on_cpu, self.on_device = bundle / "bin/winnow-cpu", bundle / "bin/winnow"
        contents = json.loads((bundle / "contents.json").read_text())
        self.team_sizes: list[int] = contents["team_sizes"]
        # The emulated back end only rehearses: slowly, and with as little work as can be.
        self.is_rehearsal = contents["backend"] == "emulated"
        self.step_s = 300 if self.is_rehearsal else 60
        self.references: dict[tuple[Word, ...], Path | None] = {}

    def simulated(self, name: str, count: int, *options: Word) -> Path:
        """The path of a sample, simulated on first use. A failure shows again in each step that needs the file."""
        path = self.work / f"{name}.mdf"
        if not path.exists():
            command = [self.on_cpu, "simulate", "-n", min(count, self.event_count), *options, "--output-file", path]
            self.steps.check(f"simulation of {name}", command, 2 * self.step_s)
        return path

    def rewritten(self, source: Path, change: Callable[[int, bytes], bytes]) -> Path:
        target = self.work / f"{change.__name__}.mdf"
        if source.exists():
            events.rewrite(source, target, change)
        return target

    @functools.cached_property
    def minimum_bias(self) -> Path:
        """The timing sample: Retina banks alone, and no truth. Its records have no checksums."""
        return self.rewritten(self.simulated("minimum bias", self.event_count), events.as_from_the_detector)

    @property
    def signal(self) -> Path:
        return self.simulated("signal", EVENTS_IN_A_CASE, "--process", "b2jpsik")

    @property
    def crowded(self) -> Path:
        """Events with so many muons that their pairs overflow the first plan."""
        return self.simulated("crowded", 8, "--process", "gun", "--gun", "particle=mu+,count=40")

    def reference(self, *options: Word) -> Path | None:
        """The path of the CPU's report for these options, or None if that run failed."""
        if options not in self.references:
            path = self.work / f"cpu-{len(self.references)}.json"
            outcome = self.steps.attempt([self.on_cpu, "run", *options, "--report", path], self.step_s)
            self.references[options] = path if outcome else None
        return self.references[options]

    def compare(
        self, name: str, options: list[Word], command: list[Word], limit_s: float = 0, **variables: str
    ) -> Report | None:
        """Runs `command` on the device with the CPU's `options`. Gives its report if it has the CPU's digests."""
        reference, path = self.reference(*options), self.work / "device.json"
        outcome = self.steps.attempt(
            [self.on_device, *command, *options, "--report", path], limit_s or self.step_s, **variables
        )
        if outcome and reference:
            outcome = self.steps.attempt([self.on_cpu, "compare", reference, path], self.step_s)
        self.steps.note(
            f"{name} has the CPU's digests", "failed on the CPU" if outcome and not reference else outcome.status
        )
        return json.loads(path.read_text()) if outcome and reference else None

    def smoke_test(self) -> bool:
        """Returns whether any environment of SMOKE_TESTS works. The other parts run with the first that does."""
        options: list[Word] = ["--mdf", self.simulated("smoke", EVENTS_IN_A_SMOKE_TEST, "--process", "b2jpsik")]
        command: list[Word] = ["run", "-t", 1, "--events-per-slice", EVENTS_IN_A_SMOKE_TEST]
        for name, variables in SMOKE_TESTS.items():
            if report := self.compare(name, options, command, self.step_s / 6, **variables):
                self.steps.environment |= variables
                self.steps.results["machine"] |= {"hardware": report["hardware"], "workaround": variables}
                return True
        return False

    def measurement(self, name: str, program: str, **variables: str) -> Any:
        """Runs a program's hidden "[speed]" test case, and returns the JSON that it prints."""
        outcome = self.steps.check(name, [self.bundle / "tests" / program, "[speed]"], self.step_s, **variables)
        return json.loads(re.findall(r"^\{.*", outcome.output, re.MULTILINE)[0]) if outcome else None

    def bus(self) -> None:
        facts = self.steps.results["machine"]
        facts["copy_gigabytes_per_second"] = self.measurement("speed of copies", "backend")
        facts["pci"] = machine.pci_links()
        for tool, *options in [["nvidia-smi", f"--query-gpu={CARD_QUERY}", "--format=csv"], ["rocm-smi", "--showhw"]]:
            if shutil.which(tool):
                facts[tool] = self.steps.attempt([tool, *options], self.step_s).output

    def digests(self) -> None:
        signal: list[Word] = ["--mdf", self.signal]
        for sequence in TRIGGERS + CLUSTERINGS:
            self.compare(sequence, [*signal, "--sequence", sequence], ["run"])
        superpixels = ["--set", "decode_velo.prefer_retina=false"]
        self.compare("super-pixels", [*signal, *superpixels], ["run"])
        run3: list[Word] = ["--mdf", self.simulated("run3", EVENTS_IN_A_CASE, "--readout", "run3")]
        self.compare("the Run 3 readout", run3, ["run"])
        self.compare("the Run 3 readout's super-pixels", [*run3, *superpixels], ["run"])
        if report := self.compare("an overflow", ["--mdf", self.crowded], ["run"]):
            self.steps.require("an event was retried", report["batches"]["retried_events"] > 0)
        self.compare_output("an output file", [*signal, *KEEP_ALL])
        luminosity = self.rewritten(self.signal, events.as_luminosity_event)
        if report := self.compare_output("a luminosity event", ["--mdf", luminosity]):
            self.steps.require("its line fired", report["lines"]["Hlt1ODINLumi"]["events"] > 0)

    def compare_output(self, name: str, options: list[Word]) -> Report | None:
        expected, written = self.work / "cpu-output.mdf", self.work / "device-output.mdf"
        report = self.compare(name, options, ["run", "--output-file", written])
        if report:
            outcome = self.steps.attempt([self.on_cpu, "run", *options, "--output-file", expected], self.step_s)
            is_same = bool(outcome) and written.read_bytes() == expected.read_bytes() != b""
            self.steps.require(f"{name} has the CPU's bytes", is_same)
        return report

    def scan(self, sequence: str, streams: int = 0, batch: int = 0, team_size: int = 0, graphs: bool = True) -> None:
        """Benchmarks one setting. A 0 for `streams`, `batch` or `team_size` leaves its default."""
        command: list[Word] = ["bench"]
        if self.is_rehearsal:
            batch = self.event_count
            command += ["-r", 1, "-m", 8 * batch]
        command += ["-t", streams] if streams else []
        command += ["--events-per-slice", batch] if batch else []
        if team_size:
            listing = self.steps.attempt([self.on_cpu, "sequences", sequence], self.step_s).output
            command += [f"--set={it}={team_size}" for it in re.findall(r"\w+\.team_size", listing)]
        settings = {"streams": streams, "events_per_slice": batch, "team_size": team_size, "without_graphs": not graphs}
        variables = {} if graphs else NO_GRAPHS
        name = " ".join(["bench of", sequence, *(f"{key}={value}" for key, value in settings.items() if value)])
        report = self.compare(name, ["--mdf", self.minimum_bias, "--sequence", sequence], command, 0, **variables)
        if report:
            used = {"streams": report["run"]["threads"], "events_per_slice": report["run"]["events_per_batch"]}
            self.steps.results["scans"].append(settings | used | {"report": report})
            self.steps.require(
                f"  {report['throughput_hz']:.0f} events/s, in whole batches", not report["batches"]["split"]
            )

    def speed(self) -> None:
        # With one stream, no kernel's time includes waiting for another.
        for streams in (0, 1):
            for sequence in TRIGGERS:
                self.scan(sequence, streams)

    def scans(self) -> None:
        for sequence in reversed(TRIGGERS):
            for team_size in self.team_sizes:
                self.scan(sequence, 1, team_size=team_size)
        for streams in (16, 4, 32, 2):
            for sequence in TRIGGERS:
                self.scan(sequence, streams, EVENTS_IN_FLIGHT // streams)
        for sequence in TRIGGERS:
            self.scan(sequence, batch=EVENTS_IN_FLIGHT // 16)
            self.scan(sequence, graphs=False)
        for sequence in CLUSTERINGS:
            self.scan(sequence, 1)

    def tests(self) -> None:
        for program in sorted(self.bundle.glob("tests/*")):
            self.steps.check(f"{program.name} tests", [program], self.step_s)
        side = str(100 + min(self.event_count, 8000))
        speeds = self.measurement("speed of the reducers and the codec", "arrays", WINNOW_ARRAY_SIDE=side)
        self.steps.results["array_megabytes_per_second"] = speeds

    def under_tool(self, name: str, tool: list[Word], options: list[Word], log_file: Path | None = None) -> bool:
        """Runs the trigger under a profiler or sanitizer. Returns whether that tool could work with the device."""
        program = shutil.which(str(tool[0]), path=self.steps.environment["PATH"])
        if not program:
            self.steps.note(name, "not available")
            return False
        command = [program, *tool[1:], self.on_device, "run", "-t", 1, *options]
        outcome = self.steps.attempt(command, 2 * self.step_s, **NO_GRAPHS)
        said = outcome.output + (log_file.read_text(errors="replace") if log_file and log_file.exists() else "")
        is_refused = bool(REFUSAL.search(said))
        self.steps.note(name, "skipped" if is_refused else outcome.status)
        return not is_refused

    def profile(self) -> None:
        table = self.steps.folder / "ncu.csv"
        sections = [f"--section={name}" for name in NCU_SECTIONS]
        tool: list[Word] = ["ncu", "--clock-control", "none", *sections, "--csv", "--log-file", table]
        self.under_tool(
            "ncu of hlt1_pp", tool, ["--mdf", self.minimum_bias, "-n", 1000, "--events-per-slice", 1000], table
        )

    def sanitizers(self) -> None:
        few: list[Word] = ["-n", EVENTS_IN_A_SMOKE_TEST, "--events-per-slice", EVENTS_IN_A_SMOKE_TEST]
        files: list[Word] = ["--report", self.work / "sanitized.json", "--output-file", self.work / "sanitized.mdf"]
        cases: dict[str, list[Word]] = {
            "hlt1_pp": ["--mdf", self.signal, *KEEP_ALL],
            "calo_topological": ["--mdf", self.signal, "--sequence", "calo_topological"],
            "an overflow": ["--mdf", self.crowded],
        }
        for kind in ("memcheck", "racecheck", "synccheck"):
            tool: list[Word] = ["compute-sanitizer", "--tool", kind, "--error-exitcode", 1]
            for case, options in cases.items():
                if not self.under_tool(f"{kind} of {case}", tool, [*options, *few, *files]):
                    return
