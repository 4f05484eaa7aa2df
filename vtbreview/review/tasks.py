from vtbreview.jobs.running import job_task
from vtbreview.review.scanning import scan_corpus

scan_task = job_task("scan")(scan_corpus)
