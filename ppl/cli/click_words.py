"""Click's own words, in the language of the run. Its calls to gettext would follow only the environment."""

from __future__ import annotations

from click import core, exceptions, formatting, parser, types

from ppl.i18n import N_, _, ngettext


def adopt() -> None:
    for module in (core, exceptions, formatting, parser, types):
        vars(module).update(_=_, ngettext=ngettext)


def _for_the_catalogue() -> None:
    """Never called: Babel extracts these. One that click rewords shows in English."""
    N_("Usage:")
    N_("Options")
    N_("Commands")
    N_("Show this message and exit.")
    N_("Show the version and exit.")
    N_("Error: {message}")
    N_("Try '{command} {option}' for help.")
    N_("Missing argument")
    N_("Missing option")
    N_("required")
    N_("No such option {name!r}.")
    N_("No such command {name!r}.")
    N_("Option {name!r} does not take a value.")
    N_("Invalid value for {param_hint}: {message}")
    N_("{value} is not in the range {range}.")
    ngettext("Did you mean {possibility}?", "(Did you mean one of: {possibilities}?)", 1)
    ngettext("Got unexpected extra argument ({args})", "Got unexpected extra arguments ({args})", 1)
    ngettext("Option {name!r} requires an argument.", "Option {name!r} requires {nargs} arguments.", 1)
    ngettext("{value!r} is not {choice}.", "{value!r} is not one of {choices}.", 1)
    N_("{value!r} is not a valid {number_type}.")
