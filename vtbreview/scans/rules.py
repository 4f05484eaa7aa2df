"""The counts of rules that a corpus's last scan left."""

from datetime import datetime
from functools import lru_cache

from vtbreview.corpora.models import Corpus
from vtbreview.scans.models import RuleCounts


def rule_counts(corpus: Corpus) -> dict[str, int]:
    scan = corpus.scans.values_list("id", "created").first()
    return _counts(*scan) if scan else {}


@lru_cache(maxsize=8)
def _counts(scan: int, _created: datetime) -> dict[str, int]:
    """The time is a part of the cache's key, because a restore can give the id to another scan."""
    return RuleCounts.objects.filter(scan=scan).values_list("counts", flat=True).first() or {}
