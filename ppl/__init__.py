"""Exact answers to discrete probability models.

>>> import ppl
>>> model = ppl.parse("P(Musuh) = 0.01; P(Alarm | Musuh) = 0.95; P(Alarm | not Musuh) = 0.03")
>>> model.query("P(Musuh | Alarm)").exact
'95/392'
"""

from importlib import import_module
from typing import TYPE_CHECKING

from ppl.diagnostics import (
    Diagnostic,
    Error,
    FileError,
    ImpossibleEvidence,
    LimitError,
    ModelError,
    QueryError,
)
from ppl.i18n import language

__all__ = [
    "Diagnostic",
    "Error",
    "Explanation",
    "FileError",
    "ImpossibleEvidence",
    "LimitError",
    "Model",
    "ModelError",
    "QueryError",
    "Result",
    "language",
    "load",
    "parse",
]

# Imported on first use, since every module of the package passes through this one.
_HOMES = {
    "Explanation": "ppl.api.explanation",
    "Model": "ppl.api.model",
    "Result": "ppl.api.result",
    "load": "ppl.api.model",
    "parse": "ppl.api.model",
    "load_ipython_extension": "ppl.notebook",
}

if TYPE_CHECKING:
    from ppl.api.explanation import Explanation
    from ppl.api.model import Model, load, parse
    from ppl.api.result import Result
else:

    def __getattr__(name):
        if name not in _HOMES:
            raise AttributeError(f"module 'ppl' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(_HOMES[name]), name)
        return value


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
