"""The Indonesian catalogue has no gap. If one of these fails, run `python tools/catalogue.py`."""

import gettext
import re
from io import BytesIO
from pathlib import Path

import pytest
from click.testing import CliRunner

from ppl.cli import main
from tools import catalogue

RADAR = Path(__file__).parents[1] / "ppl" / "starters" / "radar.ppl"
FIELD = re.compile(r"\{\{|\}\}|\{\w*(?:[:!][^{}]*)?\}|[{}]|%\(\w+\)\w|%%")
OPTION = re.compile(r"(?<![\w-])--?[a-z][a-z-]*")


@pytest.fixture(scope="module")
def indonesian():
    return catalogue.read()


def texts(messages):
    return {message.id for message in messages if message.id}


def test_it_has_exactly_the_messages_of_the_code(indonesian):
    assert texts(indonesian) == texts(catalogue.extract())
    assert not indonesian.obsolete


def test_none_is_empty_or_fuzzy(indonesian):
    assert not texts(catalogue.unfinished(indonesian))


@pytest.mark.parametrize("pattern", [FIELD, OPTION], ids=["placeholders", "options"])
def test_a_translation_keeps_those_of_its_source(indonesian, pattern):
    changed = [
        (message.id, translation)
        for message in indonesian
        for translation in catalogue.forms(message.string)
        if message.id
        and translation
        and set(pattern.findall(translation)) != set(pattern.findall(catalogue.forms(message.id)[-1]))
    ]
    assert not changed


def test_the_compiled_file_is_up_to_date(indonesian):
    assert catalogue.MO.read_bytes() == catalogue.compiled(indonesian)


def test_the_tool_keeps_translations_and_lists_what_is_left(tmp_path, monkeypatch, capsys):
    po = tmp_path / "ppl.po"
    for name, path in [("ROOT", tmp_path), ("PO", po), ("MO", tmp_path / "ppl.mo")]:
        monkeypatch.setattr(catalogue, name, path)
    po.write_text(
        'msgid ""\nmsgstr "Language: id\\n"\n\nmsgid "Yes"\nmsgstr "Ya"\n\nmsgid "Gone"\nmsgstr "Hilang"\n\n'
        'msgid "no such file"\nmsgstr "tidak ada berkas"\n'
    )
    (tmp_path / "ppl").mkdir()
    (tmp_path / "ppl" / "a.py").write_text('_("Yes"), N_("no such files"), _("Brand new")')
    assert catalogue.main() == 1
    assert capsys.readouterr().out.startswith("fuzzy: 'no such files'\nnew: 'Brand new'\n")
    assert "Hilang" not in po.read_text()
    compiled = gettext.GNUTranslations(BytesIO(catalogue.MO.read_bytes()))
    assert [compiled.gettext(text) for text in ("Yes", "no such files")] == ["Ya", "no such files"]


def test_an_error_is_in_indonesian(snapshot):
    model = "var Musuh, Alarm\nprior Musuh 0,01\ncpt Alarm | Musuh {\n  T: <0.95, 0.10>\n  F: 0.03\n}\n"
    result = CliRunner().invoke(main, ["run", "-", "--lang", "id"], input=model)
    assert result.exit_code == 1
    assert result.stderr == snapshot


def test_a_worked_solution_is_in_indonesian(snapshot):
    result = CliRunner().invoke(main, ["run", str(RADAR), "--explain", "--lang", "id"])
    assert result.exit_code == 0
    assert result.stdout == snapshot
