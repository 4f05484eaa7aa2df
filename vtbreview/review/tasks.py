from typing import Any
from uuid import UUID

from detection.scan import Settings
from vtbreview.jobs.running import Run, job_task
from vtbreview.review.learning import learn
from vtbreview.review.services.uploads import run_import, run_scan

import_task = job_task("import")(run_import)
learn_task = job_task("learn")(learn)


@job_task("scan")
def scan_task(run: Run, **settings: Any) -> None:
    run_scan(run, Settings(**settings))


# These two load NLTK, which takes a second that an import can spare.
@job_task("fix")
def fix_task(run: Run, batch: str, **fix: Any) -> None:
    from vtbreview.corrections.fixes import Fix
    from vtbreview.review.services.fixes import run_fix

    run_fix(run, UUID(batch), Fix(**fix))


@job_task("recount")
def recount_task(run: Run) -> None:
    from vtbreview.review.services.recount import recount

    recount(run)
