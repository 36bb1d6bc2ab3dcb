"""Builds HTML in which every plain string is escaped, so that no name from a model can become markup."""

from html import escape

from migrate.report.words import printable


class Markup(str):
    """Text that is already HTML."""


def tag(name: str, /, *children: str | None, **attributes: str | None) -> Markup:
    """`class_` and `aria_label` stand for `class` and `aria-label`. Whatever is None is left out."""
    opening = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{_escaped(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    content = "".join(child if isinstance(child, Markup) else _escaped(child) for child in children if child)
    return Markup(f"<{name}{opening}>{content}</{name}>")


def _escaped(text: str) -> str:
    return escape(printable(text))
