"""`%load_ext ppl` gives the `%%ppl` cell. Only IPython imports this module."""

from __future__ import annotations

import sys
from typing import Any

from IPython.core.magic import Magics, cell_magic, magics_class, no_var_expand
from IPython.core.magic_arguments import argument, magic_arguments, parse_argstring
from IPython.display import display

from ppl.api.model import parse
from ppl.diagnostics import Diagnostic, Error, QueryError
from ppl.i18n import LANGUAGES, language


@magics_class
class CellMagics(Magics):
    @no_var_expand
    @magic_arguments()
    @argument("name", nargs="?", help="keep the model in this Python variable")
    @argument("--explain", action="store_true", help="show worked solutions")
    @argument("--draw", action="store_true", help="show the network as well")
    @argument("--lang", choices=LANGUAGES)
    @cell_magic
    def ppl(self, line: str, cell: str) -> None:
        """Run the cell as a model, and show the answers to its queries (or, without any, its network)."""
        arguments = parse_argstring(self.ppl, line)
        with language(arguments.lang):
            model = parse("\n" + cell)  # so that line numbers count the %%ppl line, as the editor's do
            if arguments.name:
                self.shell.user_ns[arguments.name] = model
            for diagnostic in model.diagnostics:
                print(diagnostic, file=sys.stderr)
            if arguments.draw or not model.queries:
                display(model)
            problems: list[Diagnostic] = []
            for label in model.queries:
                try:
                    result = model.answer(label)
                    display(result.explain() if arguments.explain else result)
                except Error as error:
                    problems += error.diagnostics
            if problems:
                raise QueryError(*problems)


def load_ipython_extension(shell: Any) -> None:
    shell.register_magics(CellMagics)
