"""Template filters."""

import json
from typing import Any

from django import template
from django.utils import numberformat
from django.utils.formats import get_format
from django.utils.translation import gettext

from detection.messages import Message
from detection.treebank.tagset import MEANINGS, Tagset, shipped_texts

register = template.Library()


@register.filter
def number(value: float, digits: int | None = None) -> str:
    """Django's own filters leave Vietnamese thousands ungrouped."""
    point, separator = get_format("DECIMAL_SEPARATOR"), get_format("THOUSAND_SEPARATOR")
    return numberformat.format(round(value, digits), point, digits, 3, separator, force_grouping=True)


@register.filter
def message(stored: list[Any]) -> str:
    return Message(*stored).text(gettext)


@register.filter
def to_json(value: Any) -> str:
    """For an attribute; the template engine escapes the result."""
    return json.dumps(value, ensure_ascii=False)


@register.filter
def translated(text: str) -> str:
    """A tag set's title or meaning in the reader's language, unless a person wrote it."""
    return gettext(text) if text in shipped_texts() else text


@register.filter
def glossary(tagset: Tagset) -> dict[str, Any]:
    """A tag set for the browser, with its meanings in the reader's language."""
    meanings = {kind: {name: translated(text) for name, text in getattr(tagset, kind).items()} for kind in MEANINGS}
    return meanings | {"head_mark": tagset.head_mark, "empty_tag": tagset.empty_tag, "empties": tagset.empties}
