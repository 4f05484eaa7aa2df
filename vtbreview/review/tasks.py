from typing import Any

from vtbreview.jobs.running import Run, job_task
from vtbreview.review.learning import learn
from vtbreview.review.scanning import scan_corpus

scan_task = job_task("scan")(scan_corpus)
learn_task = job_task("learn")(learn)


@job_task("fix")
def fix_task(run: Run, **fix: Any) -> None:
    from vtbreview.review.fixes import run_fix  # it loads NLTK, which takes a second that an import can spare

    run_fix(run, **fix)
