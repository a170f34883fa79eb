"""GeNIe's XDSL: tables, deterministic and noisy-MAX nodes, decisions, utilities and their weighted sums."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from html import escape
from xml.etree.ElementTree import Element

import numpy as np

from ppl.diagnostics import ModelError, Source
from ppl.formats import Loaded, TableOrder, noisymax
from ppl.formats.draft import PROBLEMS_SHOWN, FileDraft, Head, Kind
from ppl.formats.export import Export
from ppl.formats.ordering import parents_first
from ppl.formats.places import problem, unsupported
from ppl.formats.renaming import spell
from ppl.formats.xmltree import XML_TEXT, Tree
from ppl.i18n import _
from ppl.model.arithmetic import operate
from ppl.model.factor import Decimals, Factor, Ratios
from ppl.model.names import unknown_state
from ppl.model.network import Utility

_KINDS: dict[str, Kind] = {
    "cpt": "chance",
    "deterministic": "chance",
    "noisymax": "chance",
    "decision": "decision",
    "utility": "utility",
}
_IDENTIFIER = "[A-Za-z][A-Za-z0-9_]*"
_DRAWING = re.compile(r"(</nodes>\s*<extensions>\s*<genie\s[^<>]*)(?<=[\"'])>")


def read(source: Source, order: TableOrder | None = None) -> Loaded:
    tree, draft = Tree(source, "smile", _without_drawing(source.text)), FileDraft(source)
    nodes = tree.one(tree.root, "nodes")
    _refuse_unknown(tree, nodes)
    plain = [node for node in nodes if node.tag != "mau"]
    for node in plain:
        states = [state.get("id", "") for state in node.findall("state")]
        draft.declare(node.get("id", ""), states, tree.place(node), _KINDS[node.tag])
    order = order or _order(tree)
    for node in plain:
        head = draft.head(node.get("id", ""), _parents(node), tree.place(node))
        if node.tag == "deterministic":
            _deterministic(tree, draft, head, node)
        elif node.tag == "noisymax":
            _noisy_max(tree, draft, head, node)
        elif node.tag != "decision":
            passage = tree.passage(tree.one(node, "probabilities" if node.tag == "cpt" else "utilities"))
            cells = draft.numbers(head.name, passage, head.rows * head.width)
            draft.fill_in_order(head, cells, passage.word, order)
    loaded = draft.finish()
    utilities = _weighted(tree, draft, nodes.findall("mau"), loaded.network.utilities)
    return replace(loaded, network=replace(loaded.network, utilities=utilities))


def _without_drawing(text: str) -> str:
    """GeNIe's positions and colours are most of a file, and come last. Only their first tag matters here."""
    drawing = _DRAWING.search(text)
    return f"{text[: drawing.end(1)]}/></extensions></smile>" if drawing else text


def _parents(node: Element) -> list[str]:
    return node.findtext("parents", "").split()


def _refuse_unknown(tree: Tree, nodes: Element) -> None:
    refused = [(node, kind) for node in nodes if (kind := _unknown_kind(node))]
    refused += [(node, "dynamic") for node in tree.root.findall("dynamic/*") if not refused]
    if refused:
        shown = refused[:PROBLEMS_SHOWN]
        raise ModelError(*(unsupported(node.get("id", "?"), kind, tree.place(node)) for node, kind in shown))


def _unknown_kind(node: Element) -> str | None:
    if node.get("dynamic"):
        return "dynamic"
    if node.tag == "mau":
        return "mau expression" if node.find("expression") is not None else None
    return None if node.tag in _KINDS else node.tag


def _order(tree: Tree) -> TableOrder | None:
    """None if aGrUM wrote the file, in a version whose order is not known."""
    genie = tree.root.find("extensions/genie")
    app = "" if genie is None else genie.get("app", "").lower().split()
    if "agrum" not in app and "pyagrum" not in app:
        return "standard"
    return "agrum" if "3.3.1" in app else None


def _deterministic(tree: Tree, draft: FileDraft, head: Head, node: Element) -> None:
    passage = tree.passage(tree.one(node, "resultingstates"))
    draft.check_room(head.rows * head.width, head.place)
    results, child = passage.text.split(None, head.rows), draft.variables[draft.index[head.name]]
    if len(results) != head.rows:
        message = _("{name} needs one resulting state for each of its rows, of which it has {count}")
        raise problem("table-size", message.format(name=head.name, count=head.rows), passage.place)
    numbering = {state: index for index, state in enumerate(child.states)}
    cells = np.zeros(head.rows * head.width)
    for row, state in enumerate(results):
        if state not in numbering:
            raise ModelError(unknown_state(state, child, passage.word(row)))
        cells[row * head.width + numbering[state]] = 1
    draft.fill(head, cells)


def _noisy_max(tree: Tree, draft: FileDraft, head: Head, node: Element) -> None:
    parents = [draft.variables[parent] for parent in head.parents]
    sizes = [len(parent.states) for parent in parents]
    passage = tree.passage(tree.one(node, "parameters"))
    parameters = draft.numbers(head.name, passage, (sum(sizes) + 1) * head.width)
    draft.check_distributions(head.name, parameters, head.width, passage.word)
    starts = np.cumsum(sizes, dtype=int)
    *effects, leak = np.split(parameters.reshape(-1, head.width), starts)
    if parents and node.find("strengths") is not None:
        # Each parent's distributions run from its strongest state to its weakest.
        passage = tree.passage(tree.one(node, "strengths"))
        for index, states in enumerate(np.split(draft.numbers(head.name, passage, sum(sizes)), starts[:-1])):
            if sorted(states) != list(range(len(states))):
                message = _("the strengths of {name} should list each state of {parent} once")
                raise problem(
                    "strengths", message.format(name=head.name, parent=parents[index].name), passage.place
                )
            effects[index] = effects[index][np.argsort(states)]
    if gate := noisymax.as_noisy_or(draft.variables[draft.index[head.name]], parents, [*effects, leak]):
        draft.gates[head.name] = gate
    else:
        draft.check_room(head.rows * head.width, head.place)
        draft.fill(head, noisymax.expand([*effects, leak]))


def _weighted(
    tree: Tree, draft: FileDraft, sums: Sequence[Element], utilities: tuple[Utility, ...]
) -> tuple[Utility, ...]:
    """Each utility times its weight in the sums (`mau` nodes) below it, since here utilities just add up."""
    names = [*(utility.name for utility in utilities), *(node.get("id", "") for node in sums)]
    index = {name: position for position, name in enumerate(names)}
    parents: list[list[int]] = [[] for _utility in utilities]
    for node in sums:
        name = node.get("id", "")
        draft.declare(name, (), tree.place(node), "utility")
        if not index.keys() >= set(_parents(node)):
            message = _("the parents of the weighted sum {name} must all be utilities").format(name=name)
            raise problem("unsupported-node", message, tree.place(node))
        parents.append([index[parent] for parent in _parents(node)])
    if len(order := parents_first(parents)) < len(names):
        raise problem("cycle", _("these weighted sums go round in a circle"), tree.place(sums[0]))
    weights = dict.fromkeys(set(order).difference(*parents), Fraction(1))
    for position in reversed(order):
        if parents[position]:
            passage = tree.passage(tree.one(sums[position - len(utilities)], "weights"))
            own = draft.numbers(names[position], passage, len(parents[position]))
            if not np.isfinite(own).all():
                raise problem("not-a-number", _("expected a finite number here"), passage.place)
            for parent, weight in zip(parents[position], Decimals(own).fractions(), strict=True):
                weights[parent] = operate(weights.get(parent, Fraction(0)), "+", weight * weights[position])
    return tuple(_times(utility, weights[position]) for position, utility in enumerate(utilities))


def _times(utility: Utility, weight: Fraction) -> Utility:
    if weight == 1:
        return utility
    scope, cells = utility.table.scope, utility.table.cells
    return Utility(utility.name, Factor(scope, Ratios.of(weight * cell for cell in cells.fractions())))


def write(export: Export) -> str:
    export.require("XDSL", decisions=True)
    network, names = export.network, spell(export, "XDSL", _IDENTIFIER, _IDENTIFIER)
    lines = [
        '<?xml version="1.0" encoding="UTF-8"?>',
        f'<smile version="1.0" id="{export.title}">',
        "  <nodes>",
    ]

    def node(
        tag: str, name: str, states: Sequence[str], parents: Sequence[int], **numbers: list[str]
    ) -> None:
        lines.append(f'    <{tag} id="{name}">')
        lines.extend(f'      <state id="{state}" />' for state in states)
        contents = {"parents": names.of(parents), **numbers}
        lines.extend(f"      <{key}>{' '.join(words)}</{key}>" for key, words in contents.items() if words)
        lines.append(f"    </{tag}>")

    parents = export.parents()
    for variable in parents_first(parents):  # GeNIe knows no node before it has read it
        tag, rows = ("decision", []) if variable in network.decisions else ("cpt", export.rows(variable))
        node(tag, names.variables[variable], names.states[variable], parents[variable], probabilities=rows)
    for name, utility in zip(names.utilities, network.utilities, strict=True):
        original, table = utility.name, utility.table
        node("utility", name, (), table.scope, utilities=export.numbers(table, original))
    lines += ["  </nodes>", "  <extensions>", f'    <genie version="1.0" app="ppl" name="{export.title}">']
    for name, original, (x, y) in zip(
        names.variables + names.utilities, export.node_names, export.positions(), strict=True
    ):
        lines += [
            f'      <node id="{name}">',
            f"        <name>{escape(original) if re.fullmatch(XML_TEXT, original) else name}</name>",
            '        <interior color="e5f6f7" />',
            '        <outline color="000080" />',
            '        <font color="000000" name="Arial" size="8" />',
            f"        <position>{x} {y} {x + 120} {y + 50}</position>",
            "      </node>",
        ]
    return "\n".join([*lines, "    </genie>", "  </extensions>", "</smile>", ""])
