"""What every command shares: options, the language, and how a failure is told.

    @common.command(N_("What it does."))       # brings --lang
    @click.argument("file", type=common.PATH)
    @common.json_option("results")             # the list that stays empty on failure
    def command(file: Path, as_json: bool) -> None: ...

A command prints with `echo` and ends with `finish`, or raises a `ppl.Error`.
"""

from __future__ import annotations

import copy
import locale
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import pairwise
from pathlib import Path
from typing import Any, NoReturn, TypeVar

import click

from ppl.cli.terminal import echo, progress, show_diagnostics
from ppl.diagnostics import Diagnostic, Error
from ppl.i18n import LANGUAGES, N_, _

__all__ = ["echo", "progress", "show_diagnostics"]

Function = TypeVar("Function", bound=Callable[..., Any])

# Never checked by click: a missing file is a problem in the input (status 1), not a wrong call (2).
PATH = click.Path(path_type=Path, readable=False)

INTERRUPTED = 130  # the shells' status for Ctrl-C
_JSON_KEYS = "ppl.json"


def locale_language() -> str:
    """The first of our languages that the user's settings name. Windows says `Indonesian_Indonesia`."""
    names = ("PPL_LANG", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
    setting = next(filter(None, map(os.environ.get, names)), None) or locale.setlocale(locale.LC_CTYPE)
    for choice in setting.lower().split(":"):
        code = re.split("[-_.@]", choice)[0].replace("indonesian", "id")
        if code in LANGUAGES:
            return code
    return "en"


def chosen_language(arguments: Sequence[str]) -> str:
    """Found before the call is parsed, so that its help and its errors are in that language too."""
    words = [word for argument in arguments for word in argument.lower().split("=", 1)]
    asked = [code for option, code in pairwise(words) if option == "--lang" and code in LANGUAGES]
    return asked[-1] if asked else locale_language()


class _JsonOption(click.Option):
    def __init__(self, *args: Any, keys: tuple[str, ...], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.keys = keys


def json_option(*keys: str) -> Callable[[Function], Function]:
    """`--json`, passed as `as_json`. On failure the object has `keys` as empty lists, and the diagnostics."""
    return click.option(
        "--json", "as_json", cls=_JsonOption, keys=keys, is_flag=True, help=N_("Print one JSON object.")
    )


class Command(click.Command):
    """Has `--lang`, translates its help, and turns every failure into diagnostics and an exit status."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.params.append(
            click.Option(
                ["--lang"],
                type=click.Choice(LANGUAGES, case_sensitive=False),
                expose_value=False,
                help=N_("The language of messages. By default, that of the system."),
            )
        )

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        # Looked up before parsing, so that a wrong call is also told in JSON.
        for param in self.params:
            if isinstance(param, _JsonOption) and "--json" in args:
                ctx.meta[_JSON_KEYS] = param.keys
        with _failures_told(ctx):
            return super().parse_args(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with _failures_told(ctx):
            return super().invoke(ctx)

    def get_short_help_str(self, limit: int = 45) -> str:
        return _(self.help).partition("\n")[0] if self.help else ""

    def format_help(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        translated = copy.copy(self)
        translated.params = [copy.copy(param) for param in self.get_params(ctx)]
        translated.add_help_option = False  # it is among the copies
        translated.epilog = self.epilog and _(self.epilog)
        for item in (translated, *translated.params):
            if isinstance(item, click.Command | click.Option) and item.help:
                item.help = _(item.help)
        click.Command.format_help(translated, ctx, formatter)


def command(help: str) -> Callable[[Callable[..., Any]], Command]:
    """Make a command, named after its module. Mark `help` and the options' help with `N_`."""
    return lambda function: click.command(function.__module__.rpartition(".")[2], cls=Command, help=help)(
        function
    )


def tell(diagnostics: Iterable[Diagnostic], payload: Mapping[str, Any] | None = None) -> None:
    """Show the diagnostics or, given a `payload` (under `--json`), print both as one object."""
    if payload is None:
        show_diagnostics(diagnostics)
    else:
        import json

        whole = {**payload, "diagnostics": [diagnostic.to_json() for diagnostic in diagnostics]}
        echo(json.dumps(whole, allow_nan=False, check_circular=False))


def finish(diagnostics: Iterable[Diagnostic], payload: Mapping[str, Any] | None = None) -> NoReturn:
    """`tell`, then exit: with 1 if any diagnostic is an error."""
    diagnostics = list(diagnostics)
    tell(diagnostics, payload)
    raise click.exceptions.Exit(int(any(d.severity == "error" for d in diagnostics)))


@contextmanager
def _failures_told(ctx: click.Context) -> Iterator[None]:
    def payload() -> dict[str, Any] | None:
        return {key: [] for key in ctx.meta[_JSON_KEYS]} if _JSON_KEYS in ctx.meta else None

    try:
        yield
    except (click.exceptions.Exit, click.exceptions.NoArgsIsHelpError, BrokenPipeError):
        raise  # click ends these quietly
    except click.ClickException as error:
        if payload() is not None:
            tell([Diagnostic("usage", error.format_message())], payload())
            ctx.meta.pop(_JSON_KEYS)  # told once, though the error goes on through the group
        raise
    except (KeyboardInterrupt, click.Abort):
        tell([Diagnostic("interrupted", _("stopped before the work was done"))], payload())
        raise click.exceptions.Exit(INTERRUPTED) from None
    except Exception as error:
        finish(diagnose(error), payload())


def diagnose(error: Exception) -> tuple[Diagnostic, ...]:
    """Any failure, as something to tell the user."""
    if isinstance(error, Error):
        return error.diagnostics
    if os.environ.get("PPL_DEBUG"):
        raise error
    if isinstance(error, MemoryError):
        advice = _("close other programs, or set a lower --max-memory")
        return (Diagnostic("out-of-memory", _("the computer ran out of memory"), help=advice),)
    if isinstance(error, OSError):
        file = None if error.filename is None else str(error.filename)
        return (Diagnostic("system", error.strerror or str(error), file=file),)
    message = _("ppl itself went wrong: {reason}").format(reason=f"{type(error).__name__}: {error}")
    advice = _("please report this with your file; set PPL_DEBUG=1 to see where it happened")
    return (Diagnostic("internal", message, help=advice),)
