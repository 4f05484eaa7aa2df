"""Draw sentences at random for review, to learn how many errors the flags leave behind."""

import random

from django.utils.translation import gettext

from detection.messages import Message, Refusal, _
from vtbreview.corpora.models import Corpus, Sentence
from vtbreview.scans.models import FIRST_RANK, SAMPLE, Finding, Flag, Occurrence, Sample

REASON = Message(_("This sentence was drawn at random. Call it a true error if anything in its tree is wrong."))


def draw(*, corpus: Corpus, size: int) -> Sample:
    """The caller holds the corpus's lock."""
    readable = list(corpus.sentences.filter(problem__isnull=True).values_list("id", flat=True))
    if size > len(readable):
        raise Refusal(_("The corpus has only {n} readable sentences."), n=len(readable))
    sample = corpus.samples.create(number=corpus.samples.count() + 1, population=len(readable))
    sentences = Sentence.objects.filter(pk__in=random.sample(readable, size)).order_by("?")
    whole_tree = {"start": 0, "end": 0, "label": "", "place": 0}
    occurrences = Occurrence.objects.bulk_create(
        Occurrence(corpus=corpus, sample=sample, sentence=each, version=each.version, rank=FIRST_RANK, **whole_tree)
        for each in sentences
    )
    title = gettext("Random sample {number}: {place}")
    names = (title.format(number=sample.number, place=f"{i + 1}/{size}") for i in range(size))
    flags = Flag.objects.bulk_create(Flag(corpus=corpus, detector=SAMPLE, rule=name, usual=[]) for name in names)
    findings = Finding.objects.bulk_create(
        Finding(occurrence=occurrence, flag=flag, detector=SAMPLE, score=0, reason=REASON, fixes=[])
        for occurrence, flag in zip(occurrences, flags, strict=True)
    )
    for occurrence, finding in zip(occurrences, findings, strict=True):
        occurrence.finding = finding
    Occurrence.objects.bulk_update(occurrences, ["finding"], batch_size=200)
    return sample
