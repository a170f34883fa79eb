"""The key of an assignment, as `ppl run` prints it."""

from __future__ import annotations

from dataclasses import replace
from string import ascii_uppercase
from typing import Any

from grader.assignment.params import spell_values
from grader.keys import Key, Paper
from ppl.cli.job import attempt
from ppl.cli.transcript import Transcript
from ppl.i18n import _
from ppl.inference import Options


def show_key(paper: Paper, options: Options, transcript: Transcript) -> None:
    transcript.title = paper.title
    transcript.say(paper.title)
    problems = {key: problem for problem in paper.problems for key in problem.keys}
    shown = None
    for key in paper.keys:
        problem = problems[key]
        heading = problem.title or problem.name
        if problem.params:
            heading = f"{heading} ({spell_values(problem.params)})".lstrip()
        if problem is not shown and heading:
            transcript.say(f"{heading}\n{'-' * min(len(heading), 80)}")
        shown = problem
        params = {name: str(value) for name, value in problem.params.items()}
        _show(
            key, options, transcript, {"problem": problem.name, "params": params, "points": float(key.points)}
        )


def _show(key: Key, options: Options, transcript: Transcript, fields: dict[str, Any]) -> None:
    remark = ""
    if key.right_choice is not None:
        fields["choice"] = letter = ascii_uppercase[key.right_choice]
        remark = _("choice {letter}: {text}").format(letter=letter, text=key.choices[key.right_choice].text)
    if key.query:
        transcript.show(attempt(key.network, replace(key.query, label=key.label), options), remark, fields)
        return
    kind = "model" if key.model else "choice"
    result = {
        "label": key.label,
        "query": key.text,
        "kind": kind,
        "value": fields.get("choice"),
        "exact": None,
    }
    text = remark or _("a model, which is compared with this problem's own")
    transcript.say(f"{key.label}: {text}", result | fields)
