"""XMLBIF 0.3 (JavaBayes, Weka, AIspace, pgmpy, and aGrUM with its influence diagrams), and reading 0.2."""

from __future__ import annotations

from collections.abc import Sequence
from html import escape
from xml.etree.ElementTree import Element

from ppl.diagnostics import ModelError, Source
from ppl.formats import Loaded
from ppl.formats.draft import FileDraft, Head, Kind
from ppl.formats.export import Export
from ppl.formats.labelled import LabelledRow, given_twice, read_labelled
from ppl.formats.places import unsupported
from ppl.formats.renaming import spell
from ppl.formats.xmltree import XML_TEXT, Tree, attribute, text_of, texts

_KINDS: dict[str, Kind] = {
    "nature": "chance",
    "chance": "chance",
    "discrete": "chance",
    "decision": "decision",
    "utility": "utility",
}


def read(source: Source) -> Loaded:
    tree, draft = Tree(source, "BIF"), FileDraft(source)
    network = tree.one(tree.root, "NETWORK")
    for variable in network.findall("VARIABLE"):
        name, place = text_of(tree.one(variable, "NAME")), tree.place(variable)
        kind = (variable.findtext("TYPE") or attribute(variable, "TYPE", "nature")).strip().lower()
        if kind not in _KINDS:
            raise ModelError(unsupported(name, kind, place))
        draft.declare(name, texts(variable, "OUTCOME") or texts(variable, "VALUE"), place, _KINDS[kind])
    for table in network:
        if table.tag in ("DEFINITION", "PROBABILITY"):
            head = draft.head(text_of(tree.one(table, "FOR")), texts(table, "GIVEN"), tree.place(table))
            if head.kind != "decision":
                old = table.tag == "PROBABILITY" and attribute(tree.root, "VERSION") != "0.3"
                _fill(tree, draft, head, table, child_slowest=old)
    return draft.finish()


def _fill(tree: Tree, draft: FileDraft, head: Head, table: Element, child_slowest: bool) -> None:
    rows = [LabelledRow(None, tree.place(row), tree.passage(row)) for row in table.findall("DEFAULT")]
    for row in table.findall("ENTRY"):
        rows.append(LabelledRow(texts(row, "VALUE"), tree.place(row), tree.passage(tree.one(row, "TABLE"))))
    if not rows:
        draft.fill_from(head, tree.passage(tree.one(table, "TABLE")), child_slowest)
    elif (whole := table.find("TABLE")) is not None:
        raise given_twice(head, tree.place(whole))
    else:
        draft.fill(head, *read_labelled(draft, head, rows))


def write(export: Export) -> str:
    export.require("XMLBIF", decisions=True)
    network, names = export.network, spell(export, "XMLBIF", XML_TEXT, XML_TEXT)
    positions = iter(export.positions())
    declarations, definitions = [], []

    def node(
        kind: str, name: str, states: Sequence[str], parents: Sequence[int], rows: Sequence[str]
    ) -> None:
        declarations.append(f'<VARIABLE TYPE="{kind}">')
        declarations.extend([*_tags("NAME", [name]), *_tags("OUTCOME", states)])
        declarations.extend([f"  <PROPERTY>position = {next(positions)}</PROPERTY>", "</VARIABLE>"])
        if parents or rows:
            definitions.extend(["<DEFINITION>", *_tags("FOR", [name]), *_tags("GIVEN", names.of(parents))])
            definitions.extend(["  <TABLE>", *(f"    {row}" for row in rows), "  </TABLE>"] if rows else [])
            definitions.append("</DEFINITION>")

    for variable, parents in enumerate(export.parents()):
        kind, rows = ("decision", []) if variable in network.decisions else ("nature", export.rows(variable))
        node(kind, names.variables[variable], names.states[variable], parents, rows)
    for name, utility in zip(names.utilities, network.utilities, strict=True):
        node("utility", name, ["0"], utility.table.scope, export.numbers(utility.table, utility.name))
    start = ['<?xml version="1.0" encoding="UTF-8"?>', '<BIF VERSION="0.3">', "<NETWORK>"]
    title = f"<NAME>{export.title}</NAME>"
    return "\n".join([*start, title, *declarations, *definitions, "</NETWORK>", "</BIF>", ""])


def _tags(tag: str, contents: Sequence[str]) -> list[str]:
    return [f"  <{tag}>{escape(content, quote=False)}</{tag}>" for content in contents]
