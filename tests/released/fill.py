"""How `team.sql` and `team.json` were made. They never change: every migration is held to them.

This ran as a test in a checkout of the first release, 223a3f0, and uses that release's helpers:
`FOLDER=... pytest fill.py`. The trees and notes are model-written.
"""

import json
import os
from pathlib import Path

from django.db import connection

from tests.helpers import Person, run_jobs
from tests.samples import ODD, PLAIN, SOUND_TREES, framed

LISTS = "verdicts notes changes sentences files checks assignments members invitations conflicts scans flags"


def mistyped(number):
    return ODD.format(f"n{number}").replace("PPLOC", "PPLOC" if number < 12 else "PPDIR")


def edit(person, flag, old, new, **more):
    sentence = person.get(f"sentences/{flag['sentence']}/")
    draft = {"text": sentence["text"].replace(old, new), "version": sentence["version"]}
    return person.post(f"sentences/{sentence['id']}/correct/", **draft, **more)["change"]


def undo(person, change, **more):
    return person.post(f"changes/{change['id']}/undo/", **more)


def review_singly(lead, an, flags):
    an.correct(flags[0], "PPLOC", "PP-LOC", reason="gõ sai")
    undo(lead, an.correct(flags[1], "PPLOC", "PP-DIR"))
    an.judge(flags[2], "error")
    undo(an, an.correct(flags[2], "PPLOC", "PP-TMP"))
    an.judge(flags[3], "unsure", note="LOC hay DIR?")
    an.post("notes/", occurrence=flags[3]["id"], text="Hướng dẫn nói gì?", question=True)
    lead.post("notes/", occurrence=flags[3]["id"], text="Xem mục 4")
    an.judge(flags[12], "false_alarm", whole_rule=True)
    as_of = lead.get("search/", query="NP")["as_of"]
    fix = lead.post("fixes/", query="AP-PRD", op="relabel", text="AP", as_of=as_of, reason="thử")
    edit(lead, lead.get(f"changes/{fix['id']}/revisions/")["results"][0], "NP-SUB", "NP")
    undo(lead, fix, partly=True)
    undo(lead, undo(lead, edit(lead, flags[0], "N-H n0", "Np-H n0")))


def review_doubly(lead, an, binh, flags):
    lead.call("patch", "", {"double_share": 100})
    for flag in flags[4:11]:
        an.correct(flag, "PPLOC", "PP-LOC")
    an.post("notes/", occurrence=flags[4]["id"], text="bí mật")
    binh.judge(flags[5], "error")
    binh.correct(flags[6], "PPLOC", "PP-LOC")
    binh.correct(flags[7], "PPLOC", "PP-DIR")
    binh.judge(flags[8], "false_alarm")
    lead.post("verdicts/adjudicate/", occurrence=flags[8]["id"], kind="false_alarm")
    binh.correct(flags[9], "PPLOC", "PP-DIR")
    chosen = lead.get("verdicts/")["results"][-1]["id"]
    lead.post("verdicts/adjudicate/", occurrence=flags[9]["id"], kind="error", verdict=chosen)
    binh.post("verdicts/undo/", undone=binh.judge(flags[10], "error"))


def test_fill(lead):
    lead.user.is_superuser = True
    lead.user.save()
    newer = ODD.format("mới").replace("PPLOC", "XP")
    files = {"báo/a.prd": framed([*SOUND_TREES[::2], *map(mistyped, range(14)), "Chưa có cây"]), "b.prd": newer}
    corpus = lead.new_corpus(files, name="Tin tức", detector="form")
    an, binh = Person("an", corpus, "annotator"), Person("binh", corpus, "annotator")
    flags = sorted(lead.occurrences(file="a.prd"), key=lambda flag: flag["line"])
    lead.correct(lead.occurrences(file="b.prd")[0], "XP", "PP")
    lead.upload({"b.prd": framed([newer.replace("XP", "YP"), PLAIN.format("khách")])}, detector="form")
    review_singly(lead, an, flags)
    for name, query in {"kept": "NP-SUB < PP", "removed": "NP-DOB < AP"}.items():
        check = lead.post("checks/", name=name, query=query)
        run_jobs()
        binh.judge(lead.occurrences(rule=name)[0], "error")
    lead.call("delete", f"checks/{check['id']}/")
    for number, flag in enumerate(lead.draw(count=5, sample=lead.post("samples/", size=6)["sample"])):
        lead.judge(flag, "false_alarm" if number else "error")
    review_doubly(lead, an, binh, flags)

    lead.call("patch", "", {"needs_approval": True})
    lead.post(f"changes/{edit(an, flags[11], 'N-H n11', 'P-H n11')['id']}/approve/")
    edit(binh, flags[11], "V-H đi", "A-H đi")
    edit(lead, flags[11], "NP-SUB", "NP-TPC")
    lead.post("assignments/", member=corpus.members.get(user=an.user).pk, scope="file", value="a.prd")
    lead.post("assignments/", member=corpus.members.get(user=binh.user).pk, scope="rule", value="YP")
    lead.post("invitations/", role="viewer")
    run_jobs(hurry=True)

    told = {name: lead.get(f"{name}/", page_size=1000)["results"] for name in LISTS.split()}
    told["occurrences"] = lead.occurrences(state="detected")
    told["export"] = {name: content.decode() for name, content in lead.export().items()}
    told["report"] = lead.get("report/")
    told["tokens"] = {each.user.username: each.post("/api/tokens/", name="t")["key"] for each in (lead, an, binh)}
    folder = Path(os.environ["FOLDER"])
    (folder / "team.json").write_text(json.dumps(told, ensure_ascii=False) + "\n", encoding="utf-8")
    connection.cursor().execute("DELETE FROM django_session")
    (folder / "team.sql").write_text("\n".join(connection.connection.iterdump()) + "\n", encoding="utf-8")
