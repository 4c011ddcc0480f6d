"""The committed tables of particles are those that the pinned package gives."""

import runpy
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def test_the_tables_are_what_the_script_writes():
    files = runpy.run_path(ROOT / "scripts" / "pdg_table.py")["files"]()
    assert len(files) == 2
    for path, text in files.items():
        assert path.read_text(encoding="utf-8") == text, "run scripts/pdg_table.py"


def test_a_new_edition_does_not_move_the_masses_on_which_decisions_depend(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "configuration")
    from winnow_config.quantities import MASSES

    masses = {name: mass.value for name, mass in MASSES.items()}
    assert masses == {"e": 0.511, "mu": 105.658, "pi": 139.570, "K": 493.677, "p": 938.272}
