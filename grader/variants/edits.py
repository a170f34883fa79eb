"""Whether an assignment, as it stands now, is still the one that was handed out."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from fractions import Fraction
from string import ascii_uppercase as LETTERS

from grader.assignment import Assignment
from grader.assignment.outline import refuse
from grader.keys import Key, Paper
from grader.variants.record import Record
from ppl.diagnostics import Diagnostic, Span
from ppl.i18n import _
from ppl.inference import full_table
from ppl.model.answers import BestStates
from ppl.model.names import listing
from ppl.numerals import format_number
from ppl.syntax import tree

_KEY_WIDTH = 200


def check_params(assignment: Assignment, record: Record, new_problems: bool = False) -> None:
    """Refuse params that differ from those drawn. With `new_problems`, whole new problems may have some."""
    errors = []
    advice = _(
        "undo that edit; or, if no student has seen the sheets yet, delete them and the record, "
        "and hand out again"
    )
    shapes = {
        tuple((name, tuple(values)) for name, values in variant.draw.items())
        for variant in record.students.values()
    }
    for drawn in map(dict, shapes):
        gone = [name for name in drawn if drawn[name] and name not in assignment.parts]
        for name, params in assignment.params.items():
            part, old = assignment.parts[name], drawn.get(name, ())
            is_new = bool(name and params and not old) and not any(
                t.label in record.labels for t in part.tasks
            )
            if is_new and new_problems:
                continue
            if gone and name and params and not old:
                message = _("the numbers were drawn for the problem {old}, and now there is {new} instead")
                message = message.format(old=listing(gone), new=name)
                errors.append(Diagnostic("record-changed", message, part.span, advice))
                continue
            for param in params:
                if param.name not in old:
                    message = _("the param {name} is new since the sheets were handed out").format(
                        name=param.name
                    )
                    remedy = _("to draw it and write new sheets, run `ppl handout` with --accept-edits")
                    errors.append(
                        Diagnostic("record-changed", message, param.span, remedy if is_new else advice)
                    )
            for lost in [lost for lost in old if all(param.name != lost for param in params)]:
                message = _("the param {name} was drawn for the students, and is no longer there")
                file = assignment.source.name
                errors.append(
                    Diagnostic("record-changed", message.format(name=lost), part.span, advice, file=file)
                )
    refuse(errors)


def check_keys(assignment: Assignment, record: Record, id: str, paper: Paper) -> None:
    """Refuse keys that an edit has changed, since the student answered the old sheet."""
    before, now = record.students[id].keys, spelled_keys(paper)
    changed = [label for label, key in before.items() if now.get(label, key) != key]
    if not changed:
        return
    message = _(
        "an edit since the sheets were handed out changes the key of {labels}: "
        "for {id}, {label} was {old} and is now {new}"
    )
    label = changed[0]
    message = message.format(labels=listing(changed), id=id, label=label, old=before[label], new=now[label])
    advice = _(
        "undo the edit; or, if it is a correction, run `ppl handout` with --accept-edits, "
        "which keeps everyone's numbers"
    )
    edited = (span for line, span in key_lines(assignment).items() if line not in record.lines)
    place = next(edited, None) or next(key.span for key in paper.keys if key.label == label)
    refuse([Diagnostic("record-changed", message, place, advice)])


def outgrown(assignment: Assignment, record: Record) -> list[Diagnostic]:
    """Edits that leave the record usable, but that the lecturer may expect to do more than they do."""
    found = []
    for name, params in assignment.params.items():
        for param in params:
            values = {variant.draw[name][param.name] for variant in record.students.values()}
            if not all(map(param.allows, values)):
                message = _(
                    "some students were given values of {name} outside this range, and they keep them"
                )
                found.append(
                    Diagnostic("kept-values", message.format(name=param.name), param.span, severity="note")
                )
    for key in assignment.paper().keys:
        if key.label not in record.labels:
            message = _("{label} is new since the sheets were handed out").format(label=key.label)
            advice = _("run `ppl handout` again, and give the students the new sheets")
            found.append(Diagnostic("new-question", message, key.span, advice, "warning"))
    return found


def spelled_keys(paper: Paper) -> dict[str, str]:
    return {key.label: _spell_key(key) for key in paper.keys}


def _spell_key(key: Key) -> str:
    """The same in every language, and whatever the variables are called."""
    letter = None if key.right_choice is None else LETTERS[key.right_choice]
    if letter or key.answer:
        # The numbers behind a choice count too: an edit that leaves this student's choice may move another's.
        chance = key.answer.probability if isinstance(key.answer, BestStates) else None
        behind = key.answer and (key.answer.value, chance)
        text = "; ".join(_entries((letter, behind)))
        return text if len(text) <= _KEY_WIDTH else _digest(text)
    network = key.network
    tables = (full_table(network, variable) for variable, table in enumerate(network.tables) if table)
    return _digest(str(sorted(cell for table in tables for cell in table.cells.fractions())))


def _entries(value: object) -> Iterator[str]:
    if isinstance(value, dict | list | tuple):
        for part in value.values() if isinstance(value, dict) else value:
            yield from _entries(part)
    elif value is not None:
        yield format_number(value, 8) if isinstance(value, Fraction) else str(value)


def _digest(text: str) -> str:
    return "#" + hashlib.sha256(text.encode()).hexdigest()[:8]


def key_lines(assignment: Assignment) -> dict[str, Span]:
    spans = []
    for part in assignment.parts.values():
        nodes = [node for task in part.tasks for node in (task.ask, task.choices, task.answer)]
        for node in (*part.declarations, *nodes):
            if isinstance(node, tree.Node):
                rows = (
                    node.body.rows
                    if isinstance(node, tree.TableStatement | tree.WeightTable)
                    and isinstance(node.body, tree.Rows)
                    else ()
                )
                spans += [*(row.span for row in rows), node.span]
    return {" ".join(span.text.split())[:_KEY_WIDTH]: span for span in spans}
