"""Time and peak memory of every command, question, reader, writer and renderer, at two sizes.

usage: python benchmarks/sweep.py [--only TEXT] [--seed N]      (exits with 1 if a row is flagged)

Each job gets a generated input of a usual size, and one ten times as large. Times are processor times.
A command's memory is that of its whole process; a Python call's is what it allocates. A row is flagged
if ten times the input costs over 15 times as much, leaving aside a command's start-up. That allows
for noise and for the processor's caches, while a job that is quadratic shows at about 100.
`ppl serve` is timed by playground.py.
"""

import argparse
import csv
import pickle
import random
import sys
import tempfile
import time
import tracemalloc
import warnings
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import grading
import pandas
import xlsxwriter

import grader
import ppl
from ppl.sheets.sheet import read_sheet

GROWTH = 15
CALLS = 2  # of which the quickest counts
# Below these, a difference is noise.
LEAST_SECONDS = {"python": 0.002, "command": 0.1}
LEAST_MB = {"python": 0.5, "command": 10}
FORMATS = ("ppl", "bif", "bif.gz", "xmlbif", "net", "xdsl", "uai")
FEATURES = 12

# {n} is the last variable, {mid} one in the middle, and {seen} every tenth, observed.
QUESTIONS = {
    "distribution": "X{mid} | {seen}",
    "two variables": "X1, X{mid} | {seen}",
    "event": "P(X1=a or X{mid}=b | {seen})",
    "wide event": "P({any})",
    "arithmetic": "P(X{n}=a | X1=a) * P(X1=a) / P(X{n}=a)",
    "do, likelihood": "X{n} | do(X2=a), likelihood(X{mid}, <0.8, 0.1, 0.3>)",
    "elimination": "X{mid} | {seen} using elimination",
    "marginals": "marginals(given {seen})",
    "map": "map(X1, X{mid} | {seen})",
    "mpe": "mpe(given {seen})",
    "score": "score(X1=a | {seen})",
    "update": "update(X1 | X{n}=a; X{mid}=b; X2=a)",
    "indep": "indep(X3; X4 | {seen})",
    "dsep": "dsep(X1; X{n} | X{mid})",
    "blanket": "blanket(X{mid})",
    "parameters": "parameters()",
    "scope": "scope(X1, X2, X{mid})",
    "weight": "weight({sample} | X{n}=a)",
    "E": "E(Level | {seen})",
}
DECISIONS = {"EU": "EU(Act | {seen})", "best": "best(Act | {seen})", "MEU": "MEU()", "VPI": "VPI(X{mid})"}


class Job(NamedTuple):
    name: str
    size: int
    unit: str
    prepare: Callable  # size -> a function to call, or the arguments of a command


class Inputs:
    """Files in one folder, each made on first use."""

    def __init__(self, folder, seed):
        self.folder, self.seed = folder, seed
        for name in ("text", "model", "network", "rows", "sheet", "classroom"):
            setattr(self, name, cache(getattr(self, name)))

    def write(self, name, text):
        (path := self.folder / name).write_text(text, "utf-8")
        return path

    def text(self, n):
        """Each variable has up to two parents among the three before it, so the work is linear in n."""
        rng, lines = random.Random(self.seed), []

        def row():
            first, second = rng.randint(50, 450), rng.randint(50, 450)
            return f"<{first / 1000}, {second / 1000}, {(1000 - first - second) / 1000}>"

        for child in range(1, n + 1):
            lines.append(f"var X{child} <a, b, c>")
            if child < 4:
                lines.append(f"prior X{child} {row()}")
            else:
                rows = "".join(f"  {x}, {y}: {row()}\n" for x in "abc" for y in "abc")
                lines.append(f"cpt X{child} | X{child - 1}, X{child - rng.randint(2, 3)} {{\n{rows}}}")
        level = f"var Level <1..3>\ncpt Level | X{n} {{ a: <0.5, 0.3, 0.2>; else: uniform }}\n"
        return "\n".join([*lines, level])

    def model(self, n, decide=False):
        choice = (
            f"decision Act <go, stay>\nutility Gain | Act, X{n // 2} {{ go, a: 90; go, b: -20; else: 10 }}"
        )
        return ppl.parse(self.text(n) + (choice if decide else ""))

    def network(self, n, ending):
        self.model(n).save(path := self.folder / f"network{n}.{ending}")
        return path

    def rows(self, n):
        rng = random.Random(self.seed)
        return {f"X{column}": rng.choices("abc", k=n) for column in range(1, FEATURES + 1)}

    def sheet(self, n, ending):
        columns, path = self.rows(n), self.folder / f"rows{n}.{ending}"
        lines = [list(columns), *zip(*columns.values(), strict=True)]
        if ending == "csv":
            with path.open("w", newline="") as stream:
                csv.writer(stream).writerows(lines)
        elif ending == "ods":
            pandas.DataFrame(columns).to_excel(path, index=False)
        else:
            with xlsxwriter.Workbook(path) as book:
                tab = book.add_worksheet()
                for number, line in enumerate(lines):
                    tab.write_row(number, 0, line)
        return path

    def classroom(self, n):
        """An assignment, its answers, the same with variants, and a roster."""
        (folder := self.folder / f"class{n}").mkdir()
        grading.same_numbers(folder, n, random.Random(self.seed))
        params = {
            name: "param {} in {} .. {} step {}".format(name, *to) for name, to in grading.RANGES.items()
        }
        (folder / "variants.ppl").write_text(grading.ASSIGNMENT.format(**params))
        (folder / "roster.csv").write_text("ID,Name\n" + "".join(f"{id},S{id}\n" for id in grading.ids(n)))
        return folder


def evidence(n):
    return {f"X{variable}": "a" for variable in range(7, n, 10)}


def question(template, n):
    return template.format(
        n=n,
        mid=n // 2,
        seen=", ".join(f"{name}={state}" for name, state in evidence(n).items()),
        any=" or ".join(f"{name}=a" for name in evidence(n)),
        sample=", ".join(f"X{variable}=b" for variable in range(1, n)) + ", Level=1",
    )


def python_jobs(inputs):
    def job(name, size, unit, make, work):
        """`make(n)` is done beforehand, and only `work` on what it made is measured."""
        return Job(name, size, unit, lambda n: partial(work, make(n)))

    def on_model(name, work, size=100, decide=False):
        # A fresh copy for each call, so that nothing that an earlier call left behind answers it.
        def prepare(n):
            packed = pickle.dumps(inputs.model(n, decide))
            copies = [pickle.loads(packed) for _call in range(CALLS + 1)]
            return lambda: work(copies.pop(), n)

        return Job(name, size, "variables", prepare)

    for ending in FORMATS:
        yield job(f"load .{ending}", 300, "variables", partial(inputs.network, ending=ending), ppl.load)
    for ending in FORMATS:
        yield on_model(f"save .{ending}", partial(_save, inputs.folder / f"out.{ending}"))
    loop = "var X[1..{0}]; prior X[1] 0.9; for t in 2..{0} {{ cpt X[t] | X[t-1] {{ T: 0.7; F: 0.1 }} }}"
    yield job("parse a loop", 300, "steps", loop.format, ppl.parse)
    stationary = partial(ppl.Model.query, text="stationary(X)")
    yield job("query: stationary", 300, "steps", lambda n: ppl.parse(loop.format(n)), stationary)
    yield job("parse slide lines", 100, "variables", _slides, ppl.parse)
    for ending, size in (("csv", 2000), ("xlsx", 500), ("ods", 100)):
        make = partial(inputs.sheet, ending=ending)
        yield job(f"read .{ending}", size, "rows", make, lambda path: read_sheet(path).rows)
    yield job("naive_bayes", 2000, "rows", partial(inputs.sheet, ending="csv"), _learn)
    for name, template in (QUESTIONS | DECISIONS).items():
        yield on_model(f"query: {name}", partial(_ask, template), decide=name in DECISIONS)
    yield on_model("posterior", lambda model, n: model.posterior("X1", evidence(n)))
    for call in ("marginals", "mpe", "log10_probability", "log10_weight"):
        yield on_model(call, lambda model, n, call=call: getattr(model, call)(evidence(n)))
    predict = partial(inputs.model(30).predict, "X1")
    for name, table in {"lists": dict, "frame": pandas.DataFrame, "categories": _categories}.items():
        yield job(f"predict: {name}", 10_000, "rows", lambda n, table=table: table(inputs.rows(n)), predict)
    for form in ("text", "markdown", "latex", "html"):
        yield on_model(f"explain: {form}", partial(_explain, form), 30)
    yield on_model("draw", lambda model, n: model.draw(evidence(n)), 30)
    yield on_model("Jupyter: model", lambda model, n: model._repr_html_(), 10)
    yield on_model("Jupyter: result", lambda model, n: model.query("marginals()")._repr_html_())
    yield job("grader.grade", 100, "students", inputs.classroom, _grade)


def _save(path, model, n):
    model.save(path)


def _ask(template, model, n):
    return model.query(question(template, n)).to_json()


def _explain(form, model, n):
    return getattr(model.query(question(QUESTIONS["distribution"], n)).explain(), form)()


def _slides(n):
    lines = (f"P(X{i + 1} | X{i}) = 0.7\nP(X{i + 1} | not X{i}) = 0.1\n" for i in range(n))
    return "P(X0) = 0.5\n" + "".join(lines)


def _learn(path):
    path.touch()  # or the sheet would be remembered from the call before
    return ppl.parse(f'data d "{path.name}"; naive_bayes X1 from d smoothing 1', folder=path.parent)


def _categories(columns):
    return pandas.DataFrame(columns).astype("category")


def _grade(folder):
    return grader.grade(folder / "a.ppl", folder / "answers.csv")


def command_jobs(inputs):
    def on_network(name, size, ending, *options):
        command = name.split()[0]
        return Job(f"ppl {name}", size, "variables", lambda n: [command, inputs.network(n, ending), *options])

    def predicting(ending, n):
        return ["predict", inputs.network(30, "bif"), inputs.sheet(n, ending), "--target", "X1"]

    def with_queries(name, *options):
        def arguments(n):
            queries = "".join(f"query X{i % 20 + 1} | X{i % 9 + 21}=a, X30=b\n" for i in range(n))
            return [name.split()[0], inputs.write(f"queries{n}.ppl", inputs.text(30) + queries), *options]

        return Job(f"ppl {name}", 10, "queries", arguments)

    def on_class(name, size, *words):
        def arguments(n):
            return [inputs.classroom(n) / word if "." in word else word for word in words]

        return Job(f"ppl {name}", size, "students", arguments)

    for ending in FORMATS:
        yield on_network(f"run .{ending}", 300, ending)
    yield on_network("run --json", 300, "bif", "--json")
    yield on_network("check", 300, "ppl")
    yield on_network("convert", 300, "bif", "out.xdsl")
    yield on_network("draw .svg", 30, "bif", "--out", "out.svg")
    yield on_network("draw --factors", 30, "bif", "--factors", "--out", "out.svg")
    yield on_network("draw .dot", 300, "bif", "--out", "out.dot")
    yield with_queries("run queries")
    yield with_queries("run --explain", "--explain")
    for ending in ("html", "md", "tex"):
        yield with_queries(f"run --out .{ending}", "--out", f"out.{ending}")
    for ending in ("csv", "xlsx"):
        yield Job(f"ppl predict .{ending}", 2000, "rows", partial(predicting, ending))
    yield on_class("grade", 100, "grade", "a.ppl", "answers.csv", "--json")
    yield on_class("grade --out", 50, "grade", "a.ppl", "answers.csv", "--out", "results.d")
    yield on_class("handout", 30, "handout", "variants.ppl", "--roster", "roster.csv", "--out", "sheets.d")
    variants = inputs.classroom(1) / "variants.ppl"
    yield Job("ppl export moodle", 10, "variants", lambda n: ["export", "moodle", variants, f"-n{n}"])
    yield Job(
        "ppl export gradescope", 1, "", lambda n: ["export", "gradescope", inputs.classroom(1) / "a.ppl"]
    )
    yield Job("ppl init", 1, "", lambda n: ["init", "--out", f"starter{n}.ppl"])


def measure_call(work):
    """Tracing slows Python down, so memory gets a call of its own."""
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    times = []
    for _call in range(CALLS):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times), peak / 2**20


def measure_command(arguments, folder):
    _clock, seconds, peak, _output = grading.run(list(map(str, arguments)), folder)
    return seconds, peak


def measure(job, size, folder):
    work = job.prepare(size)
    return measure_call(work) if callable(work) else measure_command(work, folder)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--only", default="", help="only the rows whose name holds this")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    warnings.simplefilter("ignore")  # of renamed states
    flagged = 0
    print(f"{'':26}{'size':>16}{'ms':>9}{'×10':>9}{'ratio':>7}{'MB':>8}{'×10':>8}{'ratio':>7}")
    with tempfile.TemporaryDirectory() as scratch:
        inputs = Inputs(folder := Path(scratch), options.seed)
        start_up = measure_command(["--version"], folder)
        for kind, jobs in (("python", python_jobs), ("command", command_jobs)):
            idle_seconds, idle_mb = start_up if kind == "command" else (0, 0)
            for job in (job for job in jobs(inputs) if options.only in job.name):
                if kind == "python":
                    job.prepare(job.size)()  # imports and first uses are no part of the job
                (short, small), (long, large) = (measure(job, n * job.size, folder) for n in (1, 10))
                slower = max(long - idle_seconds, 0) / max(short - idle_seconds, LEAST_SECONDS[kind])
                larger = max(large - idle_mb, 0) / max(small - idle_mb, LEAST_MB[kind])
                flagged += (flag := max(slower, larger) > GROWTH)
                print(
                    f"{job.name:26}{f'{job.size} {job.unit}' if job.unit else '':>16}"
                    f"{short * 1e3:9.1f}{long * 1e3:9.1f}{slower:7.1f}{small:8.1f}{large:8.1f}{larger:7.1f}"
                    + ("  GROWS TOO FAST" if flag else ""),
                    flush=True,
                )
    return int(bool(flagged))


if __name__ == "__main__":
    sys.exit(main())
