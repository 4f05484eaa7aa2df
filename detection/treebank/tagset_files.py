"""A tag set as a TOML file. Whatever a person has written, in a file or in a form, is checked here."""

import re
import tomllib
from collections.abc import Mapping
from dataclasses import asdict, replace
from typing import IO, Any

import webencodings
lazy import tomli_w

from detection import limits
from detection.messages import Refusal, _
from detection.treebank.labels import category
from detection.treebank.tagset import MEANINGS, PROJECT, UNTITLED, Tagset

LISTS = ("ignored", "empties", "interrogatives", "rejected")
GROUPS = ("heads", "merged")  # the tables that give a list of labels for a label
SETTINGS = ("head_mark", "empty_tag", *LISTS)
KEYS = ("title", *SETTINGS, *MEANINGS, *GROUPS)
UNWRITABLE = re.compile(r"[\0-\x1f\x7f-\x9f\ud800-\udfff]")  # control characters and lone surrogates
NOT_IN_A_LABEL = re.compile(r"[\s()]")
SEPARATED = re.compile(r"[\w*].*[,;]|[,;].*\w")  # as in `AUX,`, but not in the tags `,` and `$,`
UNQUOTED_KEY = re.compile(r"""\s*(?P<label>[^\s"'=\[][^\s"=]*)\s*=""")
BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")  # what TOML takes without quotes
WHOLE_LABEL = _("{key}: {label} has a - or =. List categories and function tags apart, as in NP and SUB.")
QUOTED = 40  # characters of a faulty text that its message repeats


def read(file: IO[bytes]) -> Tagset:
    return parse(file.read(limits.TAGSET_BYTES + 1))


def parse(content: bytes) -> Tagset:
    """Read a file, which is UTF-8 unless it has a byte-order mark."""
    _check_size(content)
    try:
        text, _encoding = webencodings.decode(content, "utf-8", errors="strict")
        definition = tomllib.loads(text)
    except UnicodeDecodeError as error:
        line = error.object[: error.start].count(b"\n") + 1
        raise Refusal(_("Line {line} of the tag set is not UTF-8 text. Save the file as UTF-8."), line=line) from None
    except tomllib.TOMLDecodeError as error:
        found = error.doc.split("\n")[error.lineno - 1]
        if (key := UNQUOTED_KEY.match(found)) and not BARE_KEY.fullmatch(key["label"]):
            template = _('Line {line} of the tag set is not valid TOML. Put the label in quotes: "{label}".')
            raise Refusal(template, line=error.lineno, label=_short(key["label"])) from None
        template = _("Line {line} of the tag set is not valid TOML: {cause}. It reads: {text}")
        raise Refusal(template, line=error.lineno, cause=_short(error.msg, 200), text=_short(found)) from None
    except RecursionError, ValueError:  # lists nested a thousand deep, or a number of as many digits
        raise Refusal(_("This file is not a tag set.")) from None
    return from_definition(definition)


def to_text(tagset: Tagset) -> str:
    return tomli_w.dumps(definition_of(tagset))


def definition_of(tagset: Tagset) -> dict[str, Any]:
    """Return what a tag set's file holds."""
    fields = asdict(tagset) | {"rejected": [_rejection_of(tagset, name) for name in tagset.rejected]}
    return {key: fields[key] for key in KEYS}


def _rejection_of(tagset: Tagset, name: str) -> str:
    """If the set lists a name in one role, a hyphen shows the other: the function tag `-PRN`, the category `ADV-`."""
    if name in tagset.functions:
        return f"{name}-"
    return f"-{name}" if tagset.knows(name) else name


def from_definition(definition: Mapping[str, Any]) -> Tagset:
    """Make a project's tag set of a file's keys. A refusal starts with the key at fault."""
    for key in definition:
        if key not in KEYS:
            raise Refusal(_("{key}: a tag set has no such key. It has: {keys}."), key=_short(key), keys=", ".join(KEYS))
    fields: dict[str, Any] = {"title": _text("title", definition.get("title", "")) or UNTITLED}
    fields |= {key: _label(key, definition[key]) for key in ("head_mark", "empty_tag") if definition.get(key, "") != ""}
    fields |= {key: _labels(key, definition.get(key, [])) for key in LISTS}
    for key in MEANINGS:
        fields[key] = {name: _text(f"{key}.{name}", text) for name, text in _table(key, definition).items()}
    for key in GROUPS:
        fields[key] = {name: _labels(f"{key}.{name}", labels) for name, labels in _table(key, definition).items()}

    tagset = Tagset(name=PROJECT, **fields)
    _check_tables(tagset)
    _check_lists(tagset)
    tagset = replace(tagset, rejected=list(dict.fromkeys(_rejected_name(tagset, each) for each in tagset.rejected)))
    _check_heads(tagset)
    _check_merged(tagset)
    _check_size(to_text(tagset).encode())  # so that what is saved can be downloaded and uploaded again
    return tagset


def is_label(text: str) -> bool:
    """Tell whether a tag set can hold this. A corpus may have others, such as one with a no-break space."""
    return 0 < len(text) <= limits.LABEL_LENGTH and not NOT_IN_A_LABEL.search(text) and not UNWRITABLE.search(text)


def _check_size(content: bytes) -> None:
    if len(content) > limits.TAGSET_BYTES:
        raise Refusal(_("The tag set is larger than the limit of {mb} MB."), mb=limits.TAGSET_BYTES >> 20)


def _short(text: str, length: int = QUOTED) -> str:
    return UNWRITABLE.sub(" ", text[:length]) + ("…" if len(text) > length else "")


def _text(key: str, value: object) -> str:
    if not isinstance(value, str):
        raise Refusal(_("{key}: this must be a text in quotes."), key=key)
    if len(value) > limits.MEANING_LENGTH or UNWRITABLE.search(value):
        raise Refusal(_("{key}: this must be one line of at most {n} characters."), key=key, n=limits.MEANING_LENGTH)
    return value


def _label(key: str, value: object) -> str:
    if not isinstance(value, str):
        raise Refusal(_("{key}: a label must be a text in quotes."), key=key)
    if not is_label(value):
        template = _("{key}: “{label}” is no label. A label has 1 to {n} characters, and no spaces or round brackets.")
        raise Refusal(template, key=key, label=_short(value), n=limits.LABEL_LENGTH)
    return value


def _labels(key: str, value: object) -> list[str]:
    if not isinstance(value, list):
        raise Refusal(_("{key}: this must be a list of labels in square brackets."), key=key)
    _check_count(key, len(value))
    return list(dict.fromkeys(_label(key, label) for label in value))


def _table(key: str, definition: Mapping[str, Any]) -> dict[str, Any]:
    table = definition.get(key, {})
    if not isinstance(table, dict):
        raise Refusal(_("{key}: this must be a table, with a line for each label below [{key}]."), key=key)
    _check_count(key, len(table))
    for name in table:
        if name in SETTINGS or (name == "title" and name not in definition):
            template = _("{key}: {label} is a setting, and no label. In a file, move its line above the first table.")
            raise Refusal(template, key=key, label=name)
    return {_label(key, name): value for name, value in table.items()}


def _check_count(key: str, count: int) -> None:
    if count > limits.TAGSET_LABELS:
        raise Refusal(_("{key}: this has more than the limit of {n} labels."), key=key, n=limits.TAGSET_LABELS)


def _check_tables(tagset: Tagset) -> None:
    """Labels are looked up part by part, so a whole one such as `NP-SUB` would never be found."""
    for key, table in [("phrases", tagset.phrases), ("words", tagset.words)]:
        if not table:
            raise Refusal(_("{key}: a tag set needs at least one label here."), key=key)
        for name in table:
            if category(name) != name:
                raise Refusal(WHOLE_LABEL, key=key, label=name)
    for name in tagset.functions:
        if "-" in name or "=" in name:
            raise Refusal(WHOLE_LABEL, key="functions", label=name)


def _check_lists(tagset: Tagset) -> None:
    lists = {key: getattr(tagset, key) for key in LISTS}
    lists |= {f"{key}.{name}": labels for key in GROUPS for name, labels in getattr(tagset, key).items()}
    for key, labels in lists.items():
        for label in labels:
            if SEPARATED.search(label) and label not in tagset.words and label not in tagset.phrases:
                template = _(
                    "{key}: “{label}” has a comma or semicolon in it. On the page, put only spaces between labels."
                )
                raise Refusal(template, key=key, label=label)
            if key in ("ignored", "interrogatives") and category(label) != label:
                raise Refusal(WHOLE_LABEL, key=key, label=label)


def _rejected_name(tagset: Tagset, written: str) -> str:
    """Undo `_rejection_of`, and refuse a rejection that would flag nothing."""
    is_function, is_category = written.startswith("-"), written.endswith("-")  # neither: in both roles
    name = written if is_function and is_category else written.strip("-")  # `-NONE-` keeps its hyphens
    if category(name) != name:
        raise Refusal(WHOLE_LABEL, key="rejected", label=written)
    is_legal_category = tagset.knows(name) and (is_category or not is_function)
    if is_legal_category or (name in tagset.functions and not is_category):
        template = _("{key}: the tag set allows {label}, so it cannot be rejected too. Remove it from one of the two.")
        raise Refusal(template, key="rejected", label=name)
    return name


def _check_heads(tagset: Tagset) -> None:
    if tagset.head_mark and tagset.head_mark not in tagset.functions:
        raise Refusal(_("{key}: {label} is not among the function tags."), key="head_mark", label=tagset.head_mark)
    for phrase, heads in tagset.heads.items():
        if not tagset.is_phrase_label(phrase):
            raise Refusal(_("{key}: {label} is not among the phrase labels."), key="heads", label=phrase)
        for head in heads:
            if not tagset.knows(head):
                raise Refusal(_("{key}: {label} is not among the word tags."), key=f"heads.{phrase}", label=head)


def _check_merged(tagset: Tagset) -> None:
    """Merging takes one step, so a tag belongs to one group."""
    seen: set[str] = set()
    for first, others in tagset.merged.items():
        for tag in dict.fromkeys([first, *others]):
            if not tagset.is_word_tag(tag):
                raise Refusal(_("{key}: {label} is not among the word tags."), key=f"merged.{first}", label=tag)
            if tag in seen:
                raise Refusal(_("{key}: {label} is in another group already."), key=f"merged.{first}", label=tag)
            seen.add(tag)
