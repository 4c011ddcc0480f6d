"""scripts/unity.py may join only files that keep their meaning."""

import subprocess
import sys
from pathlib import Path

import pytest

SCRIPT = Path(__file__).resolve().parents[2] / "scripts" / "unity.py"


def units_of(folder, *private_parts):
    paths = [folder / f"file_{number}.cpp" for number in range(len(private_parts))]
    for path, text in zip(paths, private_parts, strict=True):
        path.write_text(f"namespace winnow {{\nnamespace {{\n\n{text}\n\n}}  // namespace\n}}  // namespace winnow\n")
    listed = subprocess.check_output([sys.executable, SCRIPT, folder / "unit", *paths], text=True)
    return listed.strip().split(";")


def test_files_with_other_names_or_the_same_alias_compile_as_one(tmp_path):
    alias = "using Word = unsigned;\n"
    (unit,) = units_of(tmp_path, alias + "constexpr Word a = 1;", alias + "struct B {};\nWord b() { return 2; }")
    check = f'#include "{unit}"\nstatic_assert(winnow::a == 1 && sizeof(winnow::B) == 1);'
    subprocess.run(["c++", "-fsyntax-only", "-xc++", "-"], input=check, text=True, check=True)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("constexpr int a = 1, b = 2;", "const std::map<int, std::vector<int>> b{};"),
        ("int twice(int a) { return 2 * a; }", "[[nodiscard]] float twice(float a) { return a + a; }"),
        ("template <class T>\nstruct alignas(16) Hit {};", "class Hit;"),
        ("enum Axis { x, y };", "constexpr float y = 0;"),
        ("using Word = int;", "using Word = long;"),
        ("int abs(int) { return 0; }", "int size() { return abs(-1); }"),
        ("using namespace std;", "int a = 0;"),
        ("#define b 1", "int a = 0;"),
    ],
)
def test_files_whose_names_could_meet_stay_apart(tmp_path, one, other):
    assert len(units_of(tmp_path, one, other)) == len(units_of(tmp_path, other, one)) == 2


def test_two_definitions_of_a_public_function_stay_apart(tmp_path):
    both = [SCRIPT.parents[1] / f"integration/monitoring/endpoint_{name}.cpp" for name in ("absent", "prometheus")]
    listed = subprocess.check_output([sys.executable, SCRIPT, tmp_path / "unit", *both], text=True)
    assert listed.strip().split(";") == list(map(str, both))
