from typing import Any
from uuid import UUID

from detection.scan import Settings
from vtbreview.corpora.discarding import import_failed
from vtbreview.corpora.questions import Answers
from vtbreview.jobs.running import Run, job_task
from vtbreview.review.learning import learn
from vtbreview.review.services.uploads import run_import, run_scan
from vtbreview.scans.scanning import adopt_tagset
lazy from vtbreview.corrections.fixes import Fix  # these load NLTK, which takes a second that an import can spare
lazy from vtbreview.review.services.fixes import run_fix
lazy from vtbreview.review.services.recount import recount

learn_task = job_task("learn")(learn)


@job_task("import", on_failure=import_failed)
def import_task(run: Run, encoding: str, answers: dict[str, str] | None = None, batch: str | None = None) -> None:
    run_import(run, encoding, Answers(**answers or {}))


@job_task("scan")
def scan_task(run: Run, tagset_file: str = "", tagset_version: str | None = None, **settings: Any) -> None:
    if tagset_file:
        adopt_tagset(run, tagset_file, tagset_version)
    run_scan(run, Settings(**settings))


@job_task("fix")
def fix_task(run: Run, batch: str, **fix: Any) -> None:
    run_fix(run, UUID(batch), Fix(**fix))


@job_task("recount")
def recount_task(run: Run) -> None:
    recount(run)
