"""All of a corpus's figures, as the API gives them and the dashboard shows them."""

from typing import Any

from vtbreview.corpora.models import Corpus
from vtbreview.reports import agreement, precision, progress
from vtbreview.review.progress import progress as totals

Report = dict[str, Any]


def report(corpus: Corpus) -> Report:
    standing, counts = agreement.standing(corpus), totals(corpus)
    people = progress.people(corpus, standing)
    return {
        "progress": counts,
        "pace": progress.pace(people, counts["open"], corpus.double_share),
        "days": progress.by_day(corpus),
        "files": progress.by_file(corpus),
        "published": precision.published(corpus),
        "detectors": precision.detectors(corpus),
        "kinds": precision.kinds(corpus),
        "curve": precision.curve(corpus),
        "samples": precision.samples(corpus),
        "agreement": agreement.agreement(standing),
        "people": people,
        "corrections": progress.commonest_corrections(corpus),
    }
