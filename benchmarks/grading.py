"""Whole classes through the real `ppl grade`: time, peak memory, and whether the scores are right.

usage: python benchmarks/grading.py [--scale 0.1] [--only NAME]      (exits with 1 if a goal is missed)

The students are invented. Their right answers are worked out here by formula, apart from the engine.
"""

import argparse
import csv
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from fractions import Fraction
from pathlib import Path

import psutil

RADAR = Path(__file__).parents[1] / "examples" / "lectures" / "radar.ppl"
PPL = [sys.executable, "-m", "ppl"]
MEMORY_GOAL = 500  # MB
COLD_RUNS_GOAL = 60
GROWTH_GOAL = 12

ASSIGNMENT = """
problem radar {{
  {p}; {h}; {f}
  P(Enemy) = p; P(Alarm | Enemy) = h; P(Alarm | not Enemy) = f
  question q1 {{ ask P(Alarm) }}
  question q2 {{ ask P(Enemy | Alarm) }}
  question q3 {{ ask P(Enemy | not Alarm) }}
}}
problem signal {{
  {m}; {e}
  var Source <Military, Civil, Noise>; var Coded
  prior Source <m, 0.8 - m, 0.2>
  cpt Coded | Source {{ Military: e; Civil: 0.1; Noise: 0.03 }}
  question q4 {{ ask Source | Coded }}
  question q5 {{ ask map(Source | Coded) }}
}}
problem house {{
  {b}; {j}
  var Burglary, Quake, Alarm, John
  prior Burglary b; prior Quake 0.02
  cpt Alarm | Burglary, Quake {{ T, T: 0.95; T, F: 0.94; F, T: 0.29; F, F: 0.001 }}
  cpt John | Alarm {{ T: j; F: 0.05 }}
  question q6 {{ ask P(Burglary | John) }}
  question q7 {{ ask P(John) }}
  question q8 {{ ask dsep(Burglary; John | Alarm) }}
}}
"""
RANGES = {
    "p": ("0.01", "0.09", "0.005"),
    "h": ("0.80", "0.99", "0.01"),
    "f": ("0.03", "0.12", "0.01"),
    "m": ("0.10", "0.40", "0.01"),
    "e": ("0.60", "0.95", "0.01"),
    "b": ("0.01", "0.20", "0.005"),
    "j": ("0.60", "0.95", "0.01"),
}
FIXED = {name: float(low) for name, (low, _high, _step) in RANGES.items()}
MODEL = (
    "P(Rain) = 0.3; P(Late | Rain) = 0.6; P(Late | not Rain) = 0.1; "
    "P(Miss | Late) = 0.5; P(Miss | not Late) = {}"
)
WORKED_ASSIGNMENT = """
problem radar {
  P(Enemy) = 0.01; P(Alarm | Enemy) = 0.95; P(Alarm | not Enemy) = 0.03
  question 1a { ask P(Alarm) }
  question 1b { ask P(Enemy | Alarm) }
  question 1c { ask P(Enemy | not Alarm) }
}
problem signal {
  var Source <Military, Civil, Noise>; var Coded
  prior Source <0.1, 0.7, 0.2>
  cpt Coded | Source { Military: 0.9; Civil: 0.1; Noise: 0.03 }
  question 2 { ask Source | Coded }
}
"""
WORKED = """NIM: {id}
1. a) {given}: P(E) = 0.01; P(A|E) = 0.95; P(A|¬E) = 0.03
P(A) = 0.95 × 0.01 + 0.03 × 0.99
     = 0.0095 + {0}
     = {1}
b) P(E|A) = P(A|E) P(E) / P(A)
   = 0.0095 / {1} = {2}
{so} {2}.
c) P(¬A) = 1 - {1} = {3}
P(E|¬A) = 0.05 × 0.01 / {3} = {4}
2. Military: 0.1 × 0.9 = 0.09
Civil: 0.7 × 0.1 = 0.07
Noise: 0.2 × 0.03 = 0.006
Total = 0.09 + 0.07 + 0.006 = 0.166
P(Source | Coded) = <{5}; {6}; {7}>
"""
WORDS = [
    {"given": "Given", "so": "So the chance of an enemy rises from 1% to"},
    {"given": "Diketahui", "so": "Jadi peluangnya naik dari 1% menjadi"},
]


def right_answers(p, h, f, m, e, b, j):
    alarm = p * h + (1 - p) * f
    weights = [m * e, (0.8 - m) * 0.1, 0.2 * 0.03]
    rings = [0.02 * 0.95 + 0.98 * 0.94, 0.02 * 0.29 + 0.98 * 0.001]
    burgled, quiet = (prior * (r * j + (1 - r) * 0.05) for prior, r in zip((b, 1 - b), rings, strict=True))
    best = ["Military", "Civil", "Noise"][weights.index(max(weights))]
    posterior = [weight / sum(weights) for weight in weights]
    john = burgled + quiet
    return [alarm, p * h / alarm, p * (1 - h) / (1 - alarm), posterior, best, burgled / john, john, "yes"]


def typed(value, rng):
    """In one of the spellings that students use, with varied digits so that few answers repeat."""
    if isinstance(value, list):
        return "; ".join(f"{entry:.{rng.randint(4, 6)}g}" for entry in value)
    if isinstance(value, str):
        return rng.choice([value, value.lower(), value.upper()])
    digits, below = rng.randint(4, 8), rng.uniform(0.1, 0.9)
    plain = f"{value:.{digits}g}"
    working = f"P = {value * below:.8f} / {below:.8f} = {plain}"
    return rng.choice([plain, plain.replace(".", ","), f"{100 * value:.{digits}g}%", working])


def write_sheet(path, values_by_id, rng):
    """One student in three has some wrong answers. Returns the ids of those who have none."""
    perfect = set()
    with path.open("w", newline="", encoding="utf-8") as stream:
        sheet = csv.writer(stream)
        sheet.writerow(["ID", "Name", *(f"q{n}" for n in range(1, 9))])
        for id, values in values_by_id.items():
            answers = right_answers(**values)
            if rng.random() < 1 / 3:
                answers[1] = rng.choice([values["h"], values["p"], values["p"] * values["h"]])
                answers[2], answers[5] = rng.random(), rng.random()
            else:
                perfect.add(id)
            sheet.writerow([id, f"Student {id}", *(typed(answer, rng) for answer in answers)])
    return perfect


def ids(count):
    return [f"{number:07d}" for number in range(1, count + 1)]


def same_numbers(folder, count, rng):
    lets = {name: f"let {name} = {low}" for name, (low, _high, _step) in RANGES.items()}
    (folder / "a.ppl").write_text(ASSIGNMENT.format(**lets))
    return "answers.csv", write_sheet(folder / "answers.csv", dict.fromkeys(ids(count), FIXED), rng)


def own_numbers(folder, count, rng):
    params = {name: "param {} in {} .. {} step {}".format(name, *ends) for name, ends in RANGES.items()}
    (folder / "a.ppl").write_text(ASSIGNMENT.format(**params))
    (folder / "roster.csv").write_text("ID,Name\n" + "".join(f"{id},Student {id}\n" for id in ids(count)))
    seconds, cpu, peak, _output = run(["handout", "a.ppl", "--roster", "roster.csv"], folder)
    print(f"{'(handing out)':16}{count:>9}{seconds:9.2f}{cpu:9.2f}{peak:9.0f}")
    students = json.loads((folder / "a.variants.json").read_text())["students"]
    values = {
        id: {name: float(Fraction(value)) for own in entry["values"].values() for name, value in own.items()}
        for id, entry in students.items()
    }
    return "answers.csv", write_sheet(folder / "answers.csv", values, rng)


def with_working(folder, count, rng):
    """A file for each student, with four answers worked out in full. One student in three makes a slip."""
    (folder / "a.ppl").write_text(WORKED_ASSIGNMENT)
    (folder / "files").mkdir()
    perfect = set()
    for id in ids(count):
        if right := rng.random() < 2 / 3:
            perfect.add(id)
        miss = 0.99 * 0.03 if right else rng.uniform(0.1, 0.4)
        alarm, scores = 0.0095 + miss, [0.09, 0.07, 0.006]
        numbers = [miss, alarm, 0.0095 / alarm, 1 - alarm, 0.0005 / (1 - alarm), *(s / 0.166 for s in scores)]
        text = WORKED.format(
            *(f"{number:.{rng.randint(4, 8)}g}" for number in numbers), id=id, **rng.choice(WORDS)
        )
        # Few answers are to be the same, so that none is marked from memory.
        text = re.sub(" ([=×+/]) ", lambda sign: rng.choice([sign[0], sign[1], f"{sign[1]} "]), text)
        if rng.random() < 0.5:
            text = re.sub(r"(?<=\d)\.(?=\d)", ",", text)
        (folder / "files" / f"{id}.txt").write_text(text, encoding="utf-8")
    return "files", perfect


def models(folder, count, rng):
    (folder / "a.ppl").write_text(MODEL.format(0.2) + "\nquestion q1 { ask model }")
    (folder / "models").mkdir()
    perfect = set()
    for id in ids(count):
        if right := rng.random() < 0.5:
            perfect.add(id)
        lines = MODEL.format(0.2 if right else round(rng.uniform(0.3, 0.9), 3)).split("; ")
        (folder / "models" / f"{id}.ppl").write_text(
            "\n".join([f"# NIM: {id}", *rng.sample(lines, len(lines))])
        )
    return "models", perfect


def run(arguments, folder):
    """Seconds on the clock and of processor time, the peak MB of the process with its workers, and stdout."""
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        before, start, peak = os.times(), time.perf_counter(), 0
        process = subprocess.Popen(
            [*PPL, *arguments], cwd=folder, stdout=output, stderr=errors, env=environment
        )
        watched = psutil.Process(process.pid)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(
                    peak, sum(p.memory_info().rss for p in (watched, *watched.children(recursive=True)))
                )
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.02)
        seconds, after = time.perf_counter() - start, os.times()
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            sys.exit(errors.read().decode() + output.read().decode())
        return seconds, sum(after[2:4]) - sum(before[2:4]), peak / 2**20, output.read()


def measure(name, make, count, options, goal=None):
    with tempfile.TemporaryDirectory() as scratch:
        submissions, perfect = make(Path(scratch), count, random.Random(count))
        seconds, cpu, peak, output = run(["grade", "a.ppl", submissions, "--json", *options], scratch)
    students = json.loads(output)["students"]
    if len(students) != count or {s["id"] for s in students if s["score"] == s["max_score"]} != perfect:
        sys.exit(f"{name}: the students with full marks are not those who answered rightly")
    print(f"{name:16}{count:>9}{seconds:9.2f}{cpu:9.2f}{peak:9.0f}{goal or '':>9}")
    return seconds, peak


def main():
    cases = {
        "sheet": (same_numbers, 10_000, [], 5),
        "worked": (with_working, 1_000, [], 5),
        "feedback": (same_numbers, 1_000, ["--out", "out"], 10),
        "variants": (own_numbers, 1_000, [], 10),
        "models": (models, 300, [], 10),
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scale", type=float, default=1, help="multiplies the size of each class")
    parser.add_argument("--only", choices=cases)
    arguments = parser.parse_args()
    cold = min(run(["run", str(RADAR)], None)[0] for _ in range(5))
    print(f"{'':16}{'students':>9}{'seconds':>9}{'CPU':>9}{'MB':>9}{'goal, s':>9}")
    missed = []
    for name, (make, count, options, goal) in cases.items():
        if arguments.only not in (None, name):
            continue
        count = max(10, round(count * arguments.scale))
        small = measure(name, make, count // 10, options)
        seconds, peak = measure(name, make, count, options, goal)
        growth = max(seconds / small[0], peak / small[1])
        print(f"  ten times the class costs {growth:.1f} times as much; {seconds / cold:.0f} cold radar runs")
        slow = seconds > goal or (name == "sheet" and seconds / cold > COLD_RUNS_GOAL)
        if slow or peak > MEMORY_GOAL or growth > GROWTH_GOAL:
            missed.append(name)
    sys.exit(f"missed a goal: {', '.join(missed)}" if missed else 0)


if __name__ == "__main__":
    main()
