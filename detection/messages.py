"""Sentences for users, kept apart from their values so that each reader gets their own language."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

Translate = Callable[[str], str]


def _(template: str) -> str:
    """Mark a template for translation, which happens when it is shown."""
    return template


def _number(value: float, translate: Translate) -> str:
    return f"{value:,}".replace(",", translate(_("1,000"))[1])


class Message(NamedTuple):
    template: str
    values: Mapping[str, Any] = {}  # text, numbers, or messages, which are lists once they have been stored
    links: Mapping[str, tuple[str, str]] = {}  # a value's name -> the search (kind, query) behind it

    def worded(self, translate: Translate = _) -> dict[str, str]:
        """Return each value as text. A count named `...times` reads "3 times", and `under` " under NP"."""
        words = {}
        for name, value in self.values.items():
            if name == "under" and value:
                words[name] = translate(_(" under {parent}")).format(parent=value)
            elif isinstance(value, str):
                words[name] = value
            elif isinstance(value, list | tuple):
                words[name] = Message(*value).text(translate)
            elif not name.endswith("times"):
                words[name] = _number(value, translate)
            else:
                words[name] = translate(_("once") if value == 1 else _("{n} times")).format(n=_number(value, translate))
        return words

    def text(self, translate: Translate = _) -> str:
        return translate(self.template).format_map(self.worded(translate))


class Refusal(Exception):
    """Something that cannot be done as asked. The message tells the user why."""

    def __init__(self, template: str, /, **values: str | float) -> None:
        self.message = Message(template, values)
        super().__init__(self.message.text())


class Located(Refusal):
    """A refusal of a text, which points at the character at fault."""

    def __init__(self, offset: int, template: str, /, **values: str | float) -> None:
        super().__init__(template, **values)
        self.offset = offset
