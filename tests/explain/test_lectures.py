import pytest
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

from ppl.render import text
from tests.solutions import EXAMPLES, documents

MODELS = sorted([*EXAMPLES.glob("lectures/*.ppl"), *EXAMPLES.glob("textbook/*.ppl")])


class TextFile(SingleFileSnapshotExtension):
    file_extension = "txt"
    _write_mode = WriteMode.TEXT


@pytest.mark.parametrize("path", MODELS, ids=lambda path: path.stem)
def test_solution(path, snapshot):
    assert text.render(documents(path.read_text("utf-8"))) == snapshot(extension_class=TextFile)
