"""What every HTML page shares: the frame, the stylesheet, escaping and translation."""

from __future__ import annotations

from functools import cache
from importlib.resources import files

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from ppl import i18n


@cache
def stylesheet() -> Markup:
    """Every rule is scoped to the class `ppl`, so it can sit inside someone else's page."""
    return Markup(files("ppl.render").joinpath("templates", "style.css").read_text("utf-8"))


@cache
def environment(package: str = "ppl.render") -> Environment:
    """For the templates in `package`'s folder `templates`, which may extend `page.html`.

    `_()` and `{% trans %}` speak the language that is current when a template is rendered.
    """
    pages = Environment(
        loader=ChoiceLoader([PackageLoader(package), PackageLoader("ppl.render")]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
        extensions=["jinja2.ext.i18n"],
    )
    pages.policies["ext.i18n.trimmed"] = True
    pages.install_gettext_callables(i18n._, i18n.ngettext, newstyle=True)  # type: ignore[attr-defined]
    pages.globals.update(stylesheet=stylesheet, current_language=i18n.current_language)
    return pages
