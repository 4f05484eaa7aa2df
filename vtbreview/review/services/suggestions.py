"""Save a suggestion that was chosen before its sentence last changed, as when two keys are pressed offline."""

from typing import Any

from detection.treebank.brackets import parts
from vtbreview.accounts.models import User
from vtbreview.corpora.models import Corpus
from vtbreview.review import drafts
from vtbreview.review.items import items


def carried_over(corpus: Corpus, user: User, *, occurrence_id: int, version: int, text: str) -> dict[str, Any]:
    """Return the `version` and `text` that make the same change now, if the flag still suggests it. Else nothing."""
    occurrence = corpus.occurrences.select_related("sentence").filter(pk=occurrence_id).first()
    if not occurrence or occurrence.sentence.version <= version:
        return {}
    sentence, _waiting, rebased, clashes = drafts.rebase(occurrence.sentence, user, version=version, text=text)
    (item,) = items(corpus, user, [occurrence.pk])
    if clashes or parts(rebased) not in [parts(fix["text"]) for fix in item["fixes"]]:
        return {}
    return {"version": sentence.version, "text": rebased}
