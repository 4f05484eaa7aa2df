"""Each flag has a kind, by which it is found and counted."""

import csv
import io
import json

import openpyxl
import pytest

from tests.helpers import run_jobs
from tests.planted import HEADLESS, JOIN, RESPELL, plant
from tests.processes import command
from tests.samples import DEMO_FILES


@pytest.fixture
def flags(lead, monkeypatch):
    return plant(lead, monkeypatch, JOIN, RESPELL, HEADLESS)


def test_the_list_and_the_queue_are_filtered_by_kind(lead, flags):
    assert [each["kind"] for each in flags] == ["word", "word", "head_mark"]
    assert lead.occurrences(kind="word") == lead.draw(kind="word") == flags[:2]
    assert lead.draw(kind="structure") == []
    assert lead.item(flags[2])["kind_title"] == "Head mark"
    lead.get("occurrences/", 400, kind="error")


def test_checks_and_samples_have_no_kind(lead, flags):
    lead.post("checks/", name="No PP in a subject", query="NP-SUB < PP")
    lead.post("samples/", size=1)
    run_jobs()
    for detector in ("check", "sample"):
        item = lead.item(lead.occurrences(detector=detector)[0])
        assert (item["occurrence"]["kind"], item["kind_title"]) == (None, None)
    assert sum(row["detected"] for row in lead.get("report/")["kinds"]) == len(flags)


def test_the_spreadsheet_names_the_kinds_and_takes_one(lead, flags):
    def kinds(**query):
        sheet = openpyxl.load_workbook(io.BytesIO(lead.get("flags/spreadsheet/", **query))).active
        return [row[-2].value for row in sheet]

    assert kinds() == ["Kind", "Word", "Word", "Head mark"]
    assert kinds(kind="head_mark") == ["Kind", "Head mark"]


def test_precision_is_given_by_kind(lead, flags):
    for flag, verdict in zip(flags, ("error", "false_alarm", "error"), strict=True):
        lead.judge(flag, verdict)
    rows = lead.get("report/")["kinds"]
    assert [(row["name"], row["decided"], row["share"]) for row in rows] == [("word", 2, 50), ("head_mark", 1, 100)]
    assert "../review/?state=true_error&amp;kind=head_mark&amp;reviewed=true" in lead.page("dashboard/")


def test_the_released_names_of_the_schemas_enums_stay(lead):
    names = json.loads(lead.client.get("/api/schema/", HTTP_ACCEPT="application/json").content)["components"][
        "schemas"
    ].keys()
    assert names >= {"VerdictKind", "QueryKind", "AdjudicationFormKindEnum", "OccurrenceStateEnum", "DetectorEnum"}


def test_detect_gives_the_kind_last_and_lists_the_chosen_ones():
    def detect(*options):
        return command("detect", *DEMO_FILES, *options).stdout.splitlines()

    records = [json.loads(line) for line in detect("--format", "jsonl")]
    assert list(records[0])[-1] == "kind"
    wanted = [(each["rule"], each["kind"]) for each in records if each["kind"] in ("tag", "structure")]
    assert 0 < len(wanted) < len(records)
    rows = csv.DictReader(detect("--format", "csv", "--kind", "tag", "--kind", "structure"))
    assert [(row["rule"], row["kind"]) for row in rows] == wanted
    assert rows.fieldnames[-1] == "kind"
