"""Change a corpus's tag set, and have its flags follow."""

from django.db import transaction

from detection.messages import _
from detection.treebank import tagset_files
from detection.treebank.tagset import PROJECT, Tagset
from detection.treebank.unlisted import Unlisted
from vtbreview.accounts.models import User
from vtbreview.corpora.models import Corpus
from vtbreview.jobs.models import Job
from vtbreview.scans import services
from vtbreview.scans.models import LabelCounts
from vtbreview.web.errors import Conflict


@transaction.atomic
def save(*, corpus: Corpus, user: User, tagset: Tagset, version: str | None) -> Job | None:
    """Store a tag set. Return the scan that follows, unless only the title and meanings have changed."""
    before = _locked(corpus).tagset
    corpus = store(corpus=corpus, tagset=tagset, version=version)
    if tagset.without_meanings() == before.without_meanings():
        return None
    return services.scan_soon(corpus=corpus, user=user)


def store(*, corpus: Corpus, tagset: Tagset, version: str | None) -> Corpus:
    """Make this the corpus's tag set, within the caller's transaction, and return the corpus as it then stands.

    `version` is the corpus's `tagset_version` that the change builds on. Without one, any version is replaced.
    """
    now, text = _locked(corpus), tagset_files.to_text(tagset)
    if version not in (None, now.tagset_version) and text != now.tagset_file:
        raise Conflict(_("Somebody has changed the tag set in the meantime, so yours was not saved."))
    Corpus.objects.filter(pk=corpus.pk).update(tagset_file=text, labels={"name": PROJECT})
    return Corpus.objects.get(pk=corpus.pk)


def questions(corpus: Corpus) -> list[Unlisted]:
    """Return the regular labels that the last scan missed in the tag set, and that no lead has decided on since."""
    if corpus.sets_edits_aside:
        return []  # an answer would put an edit of the other set in place of the project's
    stored = LabelCounts.objects.filter(scan__corpus=corpus).values_list("unlisted", flat=True).first()
    return [each for each in map(Unlisted._make, stored or []) if _is_open(each, corpus.tagset)]


def _is_open(question: Unlisted, tagset: Tagset) -> bool:
    is_answered = tagset.lists(question.table, question.name) or question.name in tagset.rejected
    return tagset_files.is_label(question.name) and not is_answered


@transaction.atomic
def answer(*, corpus: Corpus, user: User, table: str, name: str, accept: bool) -> Job | None:
    """Add a label to the tag set as it stands now, or to its rejected ones."""
    corpus = _locked(corpus)
    if not any((each.table, each.name) == (table, name) for each in questions(corpus)):
        raise Conflict(_("There is no open question about {label}. Reload the page."), label=name)
    definition = tagset_files.definition_of(corpus.tagset)
    if accept:
        definition[table][name] = ""
    else:
        definition["rejected"].append(f"-{name}" if table == "functions" else f"{name}-")
    return save(corpus=corpus, user=user, tagset=tagset_files.from_definition(definition), version=None)


def _locked(corpus: Corpus) -> Corpus:
    """Return the corpus as it stands once other writers have finished."""
    corpus.lock()
    return Corpus.objects.get(pk=corpus.pk)
