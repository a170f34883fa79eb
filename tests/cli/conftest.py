import pytest
from click.testing import CliRunner

from ppl.cli import main


@pytest.fixture
def call(tmp_path, monkeypatch):
    """Run `ppl` in an empty folder that holds `files`."""
    monkeypatch.chdir(tmp_path)

    def invoke(*arguments, files=None, **options):
        for name, content in (files or {}).items():
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return CliRunner().invoke(main, arguments, catch_exceptions=False, **options)

    return invoke


@pytest.fixture
def radar_text():
    return "P(Musuh) = 0.01\nP(Alarm | Musuh) = 0.95\nP(Alarm | not Musuh) = 0.03\n"
