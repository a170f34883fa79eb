"""The `ppl` program. Each command is `command` in the module of its name, imported only when called."""

from __future__ import annotations

import gc
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import Any

import click

from ppl.cli import click_words, common, terminal
from ppl.diagnostics import printable
from ppl.i18n import N_, _, language

COMMANDS = ("run", "check", "init", "predict", "draw", "convert", "serve", "grade", "handout", "export")
_OBJECTS_PER_COLLECTION = 100_000
_YOUNG_COLLECTIONS = 100  # before what survived them is searched again


class Commands(common.Command, click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"ppl.cli.{cmd_name}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        name = args[0]
        if name in COMMANDS or name.startswith("-") or ctx.resilient_parsing:
            return super().resolve_command(ctx, args)
        from ppl.model.names import suggestion

        if "." in name:
            advice = _("to answer a file's queries, type: ppl run {file}").format(file=name)
        else:
            advice = suggestion(name, COMMANDS) or ""
        message = _("there is no command {name}").format(name=name)
        raise click.UsageError(printable(f"{message}\n{advice}".strip()), ctx)

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        """Run as the whole process. What a run makes mostly lasts to its end, so seeking garbage is waste."""
        gc.set_threshold(_OBJECTS_PER_COLLECTION, _YOUNG_COLLECTIONS)
        try:
            return super().__call__(*args, **kwargs)
        finally:
            gc.freeze()  # spares the last collection, at exit

    def main(self, args: Sequence[str] | None = None, *rest: Any, **kwargs: Any) -> Any:
        terminal.prepare_streams()
        code = common.chosen_language(sys.argv[1:] if args is None else args)
        with language(code), click_words.spoken(code):
            return super().main(args, *rest, **kwargs)


@click.group(
    "ppl",
    cls=Commands,
    help=N_("Exact answers, worked solutions and grades for discrete probability models."),
    epilog=N_("To begin, type `ppl init` and then `ppl run radar.ppl`."),
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="ppl-bayes", message="ppl %(version)s")
def main() -> None:
    pass
