from vtbreview.corpora.deleting import purge
from vtbreview.jobs.running import job_task

purge_task = job_task("purge")(purge)
