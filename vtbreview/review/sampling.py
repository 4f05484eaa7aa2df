"""Draw sentences at random for review, to learn how many errors the flags leave behind."""

import random

from django.db import transaction
from django.utils.translation import gettext

from detection.messages import Message, Refusal, _
from vtbreview.corpora.models import Corpus, Sentence
from vtbreview.review.models import FIRST_RANK, SAMPLE, Flag, Occurrence, State

REASON = Message(_("This sentence was drawn at random. Call it a true error if anything in its tree is wrong."))


def sources(corpus: Corpus) -> list[str]:
    """Name the samples, the oldest first."""
    drawn = corpus.occurrences.filter(flag__detector=SAMPLE).order_by("id").values_list("source", flat=True)
    return list(dict.fromkeys(drawn))


@transaction.atomic
def draw(*, corpus: Corpus, size: int) -> str:
    corpus.lock()
    readable = list(corpus.sentences.filter(problem__isnull=True).values_list("id", flat=True))
    if size > len(readable):
        raise Refusal(_("The corpus has only {n} readable sentences."), n=len(readable))
    number = len(sources(corpus)) + 1
    source, title = f"{SAMPLE} {number}", gettext("Random sample {number}: {place}")
    sentences = Sentence.objects.filter(pk__in=random.sample(readable, size)).order_by("?")
    names = (title.format(number=number, place=f"{i + 1}/{size}") for i in range(size))
    flags = Flag.objects.bulk_create(Flag(corpus=corpus, detector=SAMPLE, rule=name, usual=[]) for name in names)
    whole_tree = {"start": 0, "end": 0, "label": "", "place": 0, "score": 0, "reason": REASON, "fixes": []}
    Occurrence.objects.bulk_create(
        Occurrence(
            corpus=corpus,
            flag=flag,
            sentence=sentence,
            version=sentence.version,
            source=source,
            state=State.OPEN,
            rank=FIRST_RANK,
            **whole_tree,
        )
        for flag, sentence in zip(flags, sentences, strict=True)
    )
    return source
