"""Short ways from text to answers and errors."""

import pytest

from ppl.analysis import analyse
from ppl.compile.files import Folder
from ppl.diagnostics import Error, Source
from ppl.inference import DEFAULT

RADAR = "var M, A\nprior M 0.01\ncpt A | M { T: 0.95; F: 0.03 }\n"
DICE = "var D1, D2 <1..6>\nprior D1, D2 uniform\n"


def program(text, folder=None):
    return analyse(Source("model.ppl", text), Folder(folder)).program()


def answers(text, folder=None):
    compiled = program(text, folder)
    return [query.answer(compiled.network, DEFAULT).value for query in compiled.queries]


def refusal(text, folder=None):
    with pytest.raises(Error) as caught:
        program(text, folder)
    return caught.value


def codes(text, folder=None):
    return [problem.code for problem in refusal(text, folder).diagnostics]
