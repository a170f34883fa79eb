"""Short ways from text to answers and errors."""

import pytest

from ppl.diagnostics import Error, Source
from ppl.inference import DEFAULT
from ppl.program import compile_source

RADAR = "var M, A\nprior M 0.01\ncpt A | M { T: 0.95; F: 0.03 }\n"
DICE = "var D1, D2 <1..6>\nprior D1, D2 uniform\n"


def program(text, folder=None):
    return compile_source(Source("model.ppl", text), folder)


def answers(text, folder=None):
    compiled = program(text, folder)
    return [query.answer(compiled.network, DEFAULT).value for query in compiled.queries]


def refusal(text, folder=None):
    with pytest.raises(Error) as caught:
        program(text, folder)
    return caught.value


def codes(text, folder=None):
    return [problem.code for problem in refusal(text, folder).diagnostics]
