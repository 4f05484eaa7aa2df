"""How far people agree on the occurrences that more than one of them judged."""

from collections import Counter, defaultdict
from itertools import combinations
from typing import Any

from nltk.metrics.agreement import AnnotationTask

from vtbreview.accounts.models import User
from vtbreview.corpora.models import Corpus
from vtbreview.review.demands import awaits_review
from vtbreview.review.models import Kind
from vtbreview.review.records import standings
from vtbreview.scans.models import State

Standing = dict[tuple[int, str], str]  # an occurrence and a person's name -> their kind of verdict


def standing(corpus: Corpus) -> Standing:
    """Rulings are left out. A first verdict that the second reviewer must not see has no kind."""
    said = corpus.verdicts.in_force().exclude(occurrence__state=State.WITHDRAWN).order_by()
    rows = list(said.values_list("occurrence", "occurrence__double", "author", "kind", "final"))
    names, counts = dict(User.objects.values_list("id", "username")), Counter(row[0] for row in rows)
    kinds: Standing = {}
    to_weigh: dict[int, bool] = {}
    for pk, double, author, kind, final in rows:
        if counts[pk] > 1:
            to_weigh[pk] = double
        elif not final and kind != Kind.CLEARED:  # most have one verdict, which needs no weighing
            kinds[pk, names[author]] = "" if double else kind
    for pk, decided in standings(to_weigh).items():
        is_blind = awaits_review(decided, double=to_weigh[pk])
        kinds |= {(pk, names[opinion.author]): "" if is_blind else opinion.kind for opinion in decided.opinions}
    return kinds


def agreement(verdicts: Standing) -> dict[str, Any]:
    """Return Krippendorff's alpha and each pair's Cohen's kappa. Both are None where only one verdict was ever used."""
    by_item: dict[int, list[tuple[str, int, str]]] = defaultdict(list)
    for (pk, name), kind in verdicts.items():
        by_item[pk].append((name, pk, kind))
    shared = [sorted(said) for said in by_item.values() if len(said) > 1]
    by_pair: dict[tuple[str, str], list[tuple[str, int, str]]] = defaultdict(list)
    for first, second in (pair for said in shared for pair in combinations(said, 2)):
        by_pair[first[0], second[0]] += [first, second]
    pairs = []
    for names, data in sorted(by_pair.items()):
        task = AnnotationTask(data)
        kappa = task.kappa_pairwise(*names) if len(task.K) > 1 else None
        pairs.append({"names": names, "count": len(data) // 2, "same": 100 * task.Ao(*names), "kappa": kappa})
    everybody = AnnotationTask([each for said in shared for each in said])
    return {"count": len(shared), "alpha": everybody.alpha() if len(everybody.K) > 1 else None, "pairs": pairs}
