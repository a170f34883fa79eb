"""Amounts of memory, as people type them."""

import re

from ppl.i18n import _

_LEAST = 1024  # a bare 2 or 512 was not meant as bytes


def size_in_bytes(size: int | str) -> int:
    """From a number of bytes, or text such as `500M` or `1,5 GiB`. Anything else is a ValueError."""
    if isinstance(size, str):
        found = re.fullmatch(r"([0-9]{1,15}(?:[.,][0-9]+)?) *(?:([kmgt])i?)?b?", size.strip().lower())
        size = int(float(found[1].replace(",", ".")) * 1024 ** " kmgt".index(found[2] or " ")) if found else 0
    if size < _LEAST:
        raise ValueError(_("write a size with its unit, such as 500M or 2G"))
    return int(size)
