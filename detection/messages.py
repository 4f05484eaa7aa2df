"""Sentences for users, kept apart from their values so that each reader gets their own language."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

Translate = Callable[[str], str]


def _(template: str) -> str:
    """Mark a template for translation, which happens when it is shown."""
    return template


UNDER, ONCE, TIMES, THOUSAND = _(" under {parent}"), _("once"), _("{n} times"), _("1,000")


class Message(NamedTuple):
    template: str
    values: Mapping[str, Any] = {}  # text, numbers, or messages, which are lists once they have been stored
    links: Mapping[str, tuple[str, str]] = {}  # a value's name -> the search (kind, query) behind it

    def worded(self, translate: Translate = _) -> dict[str, str]:
        """Return each value as text. A count named `...times` reads "3 times", and `under` " under NP"."""
        words = {}
        for name, value in self.values.items():
            if isinstance(value, str):
                words[name] = translate(UNDER).replace("{parent}", value) if name == "under" and value else value
            elif isinstance(value, (list, tuple)):
                words[name] = Message(*value).text(translate)
            else:
                words[name] = str(value) if value < 1000 else f"{value:,}".replace(",", translate(THOUSAND)[1])
                if name.endswith("times"):
                    words[name] = translate(ONCE) if value == 1 else translate(TIMES).replace("{n}", words[name])
        return words

    def text(self, translate: Translate = _) -> str:
        return translate(self.template).format_map(self.worded(translate))


def joined(parts: Sequence[Message | str], separator: str) -> Message:
    """Make one message of several, each of which is still translated by itself."""
    values = {f"part{number}": part for number, part in enumerate(parts)}
    return Message(separator.join(f"{{{name}}}" for name in values), values)


class Refusal(Exception):
    """Something that cannot be done as asked. The message tells the user why."""

    def __init__(self, template: str, /, **values: str | float | Message) -> None:
        self.message = Message(template, values)
        super().__init__(self.message.text())


class Located(Refusal):
    """A refusal of a text, which points at the character at fault."""

    def __init__(self, offset: int, template: str, /, **values: str | float) -> None:
        super().__init__(template, **values)
        self.offset = offset
