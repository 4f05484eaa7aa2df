from vtbreview.corpora.deleting import purge
from vtbreview.corpora.importing import import_uploads
from vtbreview.jobs.running import job_task

import_task = job_task("import")(import_uploads)
purge_task = job_task("purge")(purge)
