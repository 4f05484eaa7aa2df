"""Preview, count and apply a bulk fix, as a script does."""

from tests.helpers import run_jobs
from tests.samples import ODD

RELABEL = {"query": "PPLOC", "op": "relabel", "text": "PP-LOC"}


def odd_trees(copies, start=0):
    return [ODD.format(f"số {n}") for n in range(start, start + copies)]


def previewed(person, **search):
    """Return the request that applies a new preview."""
    found = person.get("search/", **search)
    return search | {"as_of": found["as_of"], "preview": found["preview"]}


def counted(person, fix, excluded=()):
    while not (count := person.post(f"previews/{fix['preview']}/count/", excluded=excluded))["finished"]:
        pass
    return count["changing"], count["skipped"]


def apply(person, fix, status=None, **more):
    done = person.post("fixes/", status, **fix | more)
    run_jobs()
    return done


def skipped(person, fix):
    rows = person.get(f"previews/{fix['preview']}/skipped/", page_size=1000)["results"]
    return [(row["place"], row["reason"]) for row in rows]


def after_fix(lead, tree, **search):
    lead.new_corpus({"a.prd": tree})
    fix = previewed(lead, **search)
    changing, left = counted(lead, fix)
    assert apply(lead, fix)["skipped"] == left
    return lead.exported(), changing, [reason for _place, reason in skipped(lead, fix)]
