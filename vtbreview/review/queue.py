"""Choose what a person sees next, so that no two meet the same flag."""

from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from vtbreview.accounts.models import User
from vtbreview.corpora.models import Corpus, Role
from vtbreview.review import assignments, filters
from vtbreview.scans.models import Finding, Flag, Occurrence, State

RECENT = 10
LEASE = timedelta(minutes=15)  # after a person's last draw, their flags go back to the others


def is_drawing(corpus: Corpus, chosen: dict[str, Any]) -> bool:
    """Tell whether these filters ask for work to do, and not merely for a list to look through."""
    looking = chosen["state"] != State.OPEN or "occurrence" in chosen or chosen.get("mine")
    return not looking and corpus.allows(Role.ANNOTATOR)


def take(*, corpus: Corpus, user: User, count: int, shown: Sequence[int], **chosen: Any) -> list[int]:
    """Return the ids of the next occurrences, beyond those that the user has on screen."""
    found = filters.filtered(corpus, user, **chosen).exclude(pk__in=shown)
    if not is_drawing(corpus, chosen):
        return list(found.values_list("id", flat=True)[:count])
    with transaction.atomic():
        corpus.lock()
        ids = _free(corpus, user, found.exclude(first_reviewer=user), count)
        _hold(corpus, user, [*shown, *ids])
        drawn = Occurrence.objects.filter(pk__in=ids).values("finding")
        Finding.objects.filter(pk__in=drawn, shown=False).update(shown=True)
    return ids


def _free(corpus: Corpus, user: User, waiting: QuerySet[Occurrence], count: int) -> list[int]:
    """A person's own assignments come first. Only somebody who shares one of those can hold it."""
    parts, ids = assignments.by_person(corpus), list[int]()
    unheld = Q(finding__flag__holder=None) | Q(finding__flag__held_until__lt=timezone.now())
    unheld |= Q(finding__flag__holder=user)
    if user.pk in parts:
        own = waiting.filter(parts[user.pk], unheld | Q(first_reviewer=None))
        for colleague, part in parts.items():
            own = own.filter(unheld | ~Q(part, finding__flag__holder=colleague))
        ids += own.values_list("id", flat=True)[:count]
    shared = waiting.filter(unheld).exclude(assignments.for_others(parts, [user.pk]), first_reviewer=None)
    ids += shared.exclude(pk__in=ids).values_list("id", flat=True)[: count - len(ids)]
    return ids


def withheld(corpus: Corpus, user: User, **chosen: Any) -> dict[str, int]:
    """Count the open occurrences that match, by why they are not drawn for this person."""
    chosen["state"] = State.OPEN
    waiting = filters.filtered(corpus, user, **chosen).exclude(first_reviewer=user)
    of_others = Q(assignments.for_others(assignments.by_person(corpus), [user.pk]), first_reviewer=None)
    held = waiting.filter(finding__flag__held_until__gte=timezone.now(), finding__flag__holder__isnull=False)
    return {
        "held": held.exclude(finding__flag__holder=user).exclude(of_others).count(),
        "assigned": waiting.filter(of_others).count(),
    }


def _hold(corpus: Corpus, user: User, on_screen: Sequence[int]) -> None:
    now = timezone.now()
    # The corpus is compared here: in the query it would make SQLite walk the corpus's index instead of the ids.
    unjudged = Occurrence.objects.filter(pk__in=on_screen).exclude(first_reviewer=user)
    facts = unjudged.values_list("finding__flag", "corpus", "state")
    flags = [flag for flag, owner, state in facts if (owner, state) == (corpus.pk, State.OPEN)]
    held = Flag.objects.filter(holder=user).values_list("id", "corpus")
    Flag.objects.filter(pk__in=[pk for pk, owner in held if owner == corpus.pk]).update(holder=None)
    unheld = Flag.objects.filter(Q(holder=None) | Q(held_until__lt=now), pk__in=flags)
    unheld.update(holder=user, held_until=now + LEASE)


def release(flag: Flag, user: User) -> None:
    """Let go of a flag once its holder has judged all of it, so that a second reviewer can have it."""
    if flag.holder_id == user.pk:
        left = Occurrence.objects.filter(finding__flag=flag, state=State.OPEN).exclude(first_reviewer=user)
        if not left.exists():
            Flag.objects.filter(pk=flag.pk).update(holder=None, held_until=None)


def recent(corpus: Corpus, user: User) -> list[int]:
    """Return the occurrences that the user judged last, the oldest first."""
    latest = corpus.verdicts.in_force().filter(author=user, occurrence__first_reviewer__isnull=False)
    ids = latest.order_by("-created", "-id").values_list("occurrence", flat=True)[: 3 * RECENT]
    return list(dict.fromkeys(ids))[:RECENT][::-1]


def judged_today(corpus: Corpus, user: User) -> int:
    today = corpus.verdicts.in_force().today().filter(author=user, occurrence__first_reviewer__isnull=False)
    return today.values("occurrence").distinct().count()
