"""Each reader beside pyAgrum's on a folder of BIF networks, and `.ppl` text beside BIF.

python benchmarks/formats.py FOLDER

BIF is timed on the original file, unpacked. For the other formats both read the file that ppl wrote.
"""

from __future__ import annotations

import argparse
import statistics
import tempfile
import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path

import pyagrum as gum

import ppl
from ppl.files import read_bytes

FORMATS = ("bif", "bifxml", "net", "xdsl", "uai")


def networks(folder: Path, scratch: Path) -> Iterator[Path]:
    for packed in sorted([*folder.glob("*.bif"), *folder.glob("*.bif.gz")]):
        path = scratch / packed.name.removesuffix(".gz")
        path.write_bytes(read_bytes(packed))
        yield path


def seconds(load: Callable[[str], object], path: Path, repeats: int) -> float:
    """The least processor time of a few loads."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        load(str(path))
        times.append(time.process_time() - start)
    return min(times)


def ratios(original: Path, model: ppl.Model, repeats: int) -> dict[str, float]:
    """pyAgrum's time over ours for each format that it can read, and our `.ppl` time over our BIF time."""
    ours, found = {}, {}
    for kind in (*FORMATS, "ppl"):
        path = original.with_suffix(f".{kind}")
        if kind != "bif":
            model.save(path)
        ours[kind] = seconds(ppl.load, path, repeats)
        try:
            theirs = ours["bif"] if kind == "ppl" else seconds(gum.loadBN, path, repeats)
        except gum.GumException:
            continue
        found[kind] = ours[kind] / theirs if kind == "ppl" else theirs / ours[kind]
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--least", type=int, default=20, help="skip networks with fewer variables")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")  # of renamed states
    columns: dict[str, list[float]] = {kind: [] for kind in (*FORMATS, "ppl")}

    def show(title: str, values: dict[str, float]) -> None:
        cells = (f"{values[kind]:9.2f}" if kind in values else f"{'-':>9}" for kind in columns)
        print(f"{title:16}{''.join(cells)}", flush=True)

    print("Times pyAgrum's speed (higher is better), then .ppl time over BIF time (lower is better)")
    print(f"{'':16}{''.join(f'{kind:>9}' for kind in FORMATS)}{'ppl/bif':>9}")
    with tempfile.TemporaryDirectory() as scratch:
        for path in networks(arguments.folder, Path(scratch)):
            if len((model := ppl.load(path)).variables) >= arguments.least:
                show(path.stem, found := ratios(path, model, arguments.repeats))
                for kind, ratio in found.items():
                    columns[kind].append(ratio)
    measured = {kind: column for kind, column in columns.items() if column}
    show("geometric mean", {kind: statistics.geometric_mean(column) for kind, column in measured.items()})
    show("worst", {kind: (max if kind == "ppl" else min)(column) for kind, column in measured.items()})


if __name__ == "__main__":
    main()
