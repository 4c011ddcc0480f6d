"""The presets build for this machine's processor alone, and users have others."""

import platform
import subprocess

import pytest
from conftest import ROOT


@pytest.mark.skipif(platform.machine() != "x86_64", reason="the compiler is not for x86")
@pytest.mark.parametrize("processor", ["x86-64", "nehalem", "haswell", "skylake-avx512", "sapphirerapids"])
def test_the_lanes_compile(processor):
    flags = ["-std=c++20", "-fsyntax-only", f"-march={processor}", "-DWINNOW_BACKEND_CPU", "-DWINNOW_SIMD_LANES"]
    source = b'#include "device/backend/lanes.h"'
    subprocess.run(["c++", *flags, f"-I{ROOT}", "-xc++", "-"], input=source, check=True)
