"""The physics is that of tests/references, and scripts/references.py notices when a figure moves."""

import json
import runpy
import subprocess
import sys

from conftest import ROOT

SCRIPT = ROOT / "scripts" / "references.py"
script = runpy.run_path(SCRIPT)


def test_the_physics_is_that_of_the_references(build):
    command = [sys.executable, SCRIPT, "--only", "physics", "--winnow", build("cpu").path]
    process = subprocess.run(command, capture_output=True, text=True, check=False)
    assert process.returncode == 0, process.stdout + process.stderr


def test_a_move_is_named_until_it_is_renewed(tmp_path, capsys):
    path = tmp_path / "physics.json"
    figures = json.loads((ROOT / "tests" / "references" / "physics.json").read_text())

    def hold(renew=False):
        return script["hold"](path, figures, script["moves_in_physics"], renew)

    assert not hold()
    assert hold(renew=True)
    figures["hlt1_pp on minbias"]["long efficiency against η"][3][0] -= 0.01
    assert not hold()
    assert "long efficiency against η, bin 3" in capsys.readouterr().out
    assert hold(renew=True)
    assert hold()


def test_instructions_are_counted_for_each_kernel_without_its_callees():
    kernel = "fn=void winnow::launch_teams<winnow::detail::RunOnEvent<winnow::(anonymous namespace)::Finder, Work> >()"
    profile = f"{kernel}\n0 100\ncfn=memset\ncalls=1 0\n0 30\n0 5\n\nfn=memset\n0 30\n\n"
    assert script["instructions_by_kernel"](profile) == {"Finder": 105, "all else": 30}
    moves = script["moves_in_instructions"]({"Finder": 1000, "Fitter": 100}, {"Finder": 1020, "Fitter": 110})
    assert list(moves) == ["Fitter: 100 k instructions are now 110 k"]
