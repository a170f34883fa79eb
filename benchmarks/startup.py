"""A whole cold `ppl run` of the radar model, against a pyAgrum script that prints the same answers.

usage: python benchmarks/startup.py [--runs N]      (needs the `bench` extra; exits with 1 below the floor)
"""

import argparse
import os
import re
import shutil
import statistics
import subprocess
import sys
import sysconfig
import time
from pathlib import Path

FLOOR = 0.8  # a quarter longer than the script
EXAMPLES = Path(__file__).parents[1] / "examples"
RADAR, LOOPS = EXAMPLES / "lectures" / "radar.ppl", EXAMPLES / "textbook" / "umbrella.ppl"
PYAGRUM = """
import pyagrum as gum

network = gum.fastBN("Musuh{T|F}->Alarm{T|F}")
network.cpt("Musuh").fillWith([0.01, 0.99])
network.cpt("Alarm").fillWith([0.95, 0.05, 0.03, 0.97])
engine = gum.LazyPropagation(network)
print(f"{engine.posterior('Alarm')[0]:.4f}")
engine.setEvidence({"Alarm": "T"})
print("{0:.4f} {0:.4f} {1:.4f}".format(*engine.posterior("Musuh").tolist()))
"""


def timed(command):
    """Seconds on the clock, and the probabilities printed."""
    # An installed package has its bytecode cached, so the first, untimed run must be able to write it.
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    start = time.perf_counter()
    output = subprocess.run(command, capture_output=True, text=True, check=True, env=environment).stdout
    return time.perf_counter() - start, re.findall(r"0\.\d{4}", output)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=20)
    runs = parser.parse_args().runs
    program = shutil.which("ppl", path=sysconfig.get_path("scripts"))
    commands = {
        "ppl run": [program, "run", str(RADAR)],
        "pyAgrum script": [sys.executable, "-c", PYAGRUM],
        "with loops": [program, "run", str(LOOPS)],  # this one loads the grammar too
    }
    ours, theirs, _others = (timed(command)[1] for command in commands.values())
    if not ours or ours != theirs:
        sys.exit(f"the answers differ: {ours} and {theirs}")
    # In turns, so that other load on the machine falls on both alike.
    rounds = [[timed(command)[0] for command in commands.values()] for _ in range(runs)]
    medians = []
    for name, seconds in zip(commands, zip(*rounds, strict=True), strict=True):
        medians.append(statistics.median(seconds))
        print(f"{name:15} median {medians[-1] * 1000:4.0f} ms, best {min(seconds) * 1000:4.0f} ms")
    plain, loops = medians[1] / medians[0], medians[1] / medians[2]
    print(f"ppl is {plain:.2f} times as fast, and with loops {loops:.2f} (floor {FLOOR})")
    return int(min(plain, loops) < FLOOR)


if __name__ == "__main__":
    sys.exit(main())
