"""The tag set's page."""

from collections.abc import Mapping
from typing import NamedTuple

from django.http import Http404
from django.utils.translation import gettext_lazy as _

from detection.treebank import tagset
from detection.treebank.label_counts import TABLES
from detection.treebank.tagset import Tagset
from detection.treebank.tagset_files import GROUPS, definition_of, is_label
from vtbreview.accounts.views import SignedInRequest
from vtbreview.corpora.access import Context, corpus_page
from vtbreview.corpora.models import Corpus
from vtbreview.scans import labels
from vtbreview.web.filters import translated

UNLISTED_SHOWN = 20  # below each table, before the rest are folded away
SECTIONS = {  # a table's key -> its heading, what it is for, and the heading of its second column
    "phrases": (_("Phrase labels"), "", _("Meaning")),
    "words": (_("Word tags"), "", _("Meaning")),
    "functions": (_("Function tags"), "", _("Meaning")),
    "heads": (_("Heads"), _("A head mark on any other tag in these phrases is suspect."), _("Usual heads")),
    "merged": (_("Merged tags"), _("The tags of a row count as one in rules."), _("Also stands for")),
    "word_suffixes": (_("Endings of word tags"), _("With one, a word tag makes another, as in Ny."), _("Meaning")),
    "phrase_suffixes": (_("Endings of phrase labels"), _("With one, a word tag makes a phrase label."), _("Meaning")),
}
FIELDS = {  # the keys that take one line each
    "title": _("Title"),
    "head_mark": _("Function tag that marks a head"),
    "empties": _("Empty elements that the editor offers"),
    "empty_tag": _("Tag above an empty element, if any"),
    "ignored": _("Daughters that rules leave out"),
    "interrogatives": _("Wh-phrases that do not start with W"),
    "rejected": _("Rejected labels, which are flagged however common"),
}


class Value(NamedTuple):
    """What a field holds. A translation is only shown, so that saving leaves it translatable."""

    stored: str
    shown: str
    is_list: bool = False

    @classmethod
    def of(cls, value: str | list[str]) -> Value:
        if isinstance(value, str):
            return cls(value, translated(value))
        return cls(" ".join(value), " ".join(value), is_list=True)


class Row(NamedTuple):
    name: str
    value: Value
    uses: int
    pattern: str

    @property
    def can_be_listed(self) -> bool:
        return is_label(self.name)


@corpus_page("scans/tagset.html")
def tagset_page(request: SignedInRequest, corpus: Corpus) -> Context:
    starts = {name: tagset.load(name).title for name in tagset.NAMES} | {tagset.OWN: tagset.OWN_TITLE}
    start = request.GET.get("start", "")
    if start and start not in starts:
        raise Http404
    shown, counts = labels.starting_point(corpus, start), labels.counts_of(corpus)
    definition, known = definition_of(shown), labels.share_known(shown, counts)
    return {
        "current_tab": "overview",
        "shown": shown,
        "starts": starts,
        "start": start,
        "fields": [(key, title, Value.of(definition[key])) for key, title in FIELDS.items()],
        "fits": known >= tagset.COVERAGE,
        "percent_known": int(100 * known),
        "sections": [_section(shown, key, counts.get(key, {})) for key in SECTIONS],
        "scanning": corpus.jobs.filter(kind="scan").unfinished().exists(),
    }


def _section(shown: Tagset, key: str, counts: Mapping[str, int]) -> Context:
    def row(name: str, value: str | list[str]) -> Row:
        uses = counts.get(name, 0)
        return Row(name, Value.of(value), uses, labels.pattern_for(key, name) if uses else "")

    title, hint, column = SECTIONS[key]
    unlisted = [name for name in counts if name and not shown.lists(key, name)]
    unlisted.sort(key=lambda name: (-counts[name], name))
    return {
        "key": key,
        "title": title,
        "hint": hint,
        "column": column,
        "is_counted": key in TABLES and bool(counts),
        "rows": [row(name, value) for name, value in getattr(shown, key).items()],
        "blank": row("", [] if key in GROUPS else ""),
        "unlisted": [row(name, "") for name in unlisted[:UNLISTED_SHOWN]],
        "more_unlisted": [row(name, "") for name in unlisted[UNLISTED_SHOWN:]],
    }
