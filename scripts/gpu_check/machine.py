"""The machine that the bundle finds itself on: its libraries and its cards."""

import os
import re
import subprocess
from pathlib import Path

PCI_VENDORS = ("0x10de", "0x1002")  # NVIDIA and AMD
PCI_CLASSES = ("0x03", "0x12")  # display controllers and accelerators
ROCM_FOLDERS = [Path(os.environ.get("ROCM_PATH", "/opt/rocm"), "lib"), *Path("/usr/lib").glob("*-linux-gnu")]


def lacking_libraries(programs: list[Path], environment: dict[str, str]) -> set[str]:
    """The libraries that `programs` need and the machine does not have, or has in too old a version."""
    process = subprocess.run(["ldd", *programs], env=environment, capture_output=True, text=True, check=False)
    text = process.stdout + process.stderr
    return {*re.findall(r"(\S+) => not found", text), *re.findall(r"([^/\s]+): version \S+ not found", text)}


def lend_libraries(bundle: Path, folder: Path, environment: dict[str, str]) -> dict[str, str]:
    """Links into `folder` only what the machine lacks, since its driver and tools may need its own newer libstdc++.

    The HIP runtime must match the driver, so the machine's own stands in under the name that the bundle asks for.
    """
    folder.mkdir()
    environment["LD_LIBRARY_PATH"] = ":".join(filter(None, [str(folder), environment.get("LD_LIBRARY_PATH")]))
    programs = [*bundle.glob("bin/*"), *bundle.glob("tests/*")]
    lent: dict[str, str] = {}
    while lacking := lacking_libraries(programs, environment) - lent.keys():
        for name in lacking:
            candidates = list(bundle.glob(f"lib/{name}"))
            if name.startswith("libamdhip64."):
                candidates = [path for rocm in ROCM_FOLDERS for path in sorted(rocm.glob("libamdhip64.so*"))]
            lent[name] = str(candidates[0].resolve()) if candidates else "missing"
            if candidates:
                (folder / name).symlink_to(lent[name])
    return lent


def pci_links() -> list[dict[str, str]]:
    """The PCI link of each card. A link slows down when idle, so read it after a copy."""
    names = ["vendor", "device", "class", "current_link_speed", "max_link_speed", "current_link_width"]
    links = []
    for device in sorted(Path("/sys/bus/pci/devices").glob("*")):
        link = {name: (device / name).read_text().strip() for name in names[:3]}
        if link["vendor"] in PCI_VENDORS and link["class"].startswith(PCI_CLASSES):
            link |= {name: (device / name).read_text().strip() for name in names[3:] if (device / name).exists()}
            links.append({"address": device.name} | link)
    return links
