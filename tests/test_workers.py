from contextlib import closing

from tests.processes import Deployment, wait_for
from tests.samples import TOO_LOW


def test_with_redis_jobs_wait_for_a_real_worker(tmp_path):
    with closing(Deployment(tmp_path)) as site:
        site.start_redis()
        site.start_web()
        imported, scanned = site.upload({"a.prd": TOO_LOW})
        assert wait_for(lambda: (job := site.job(imported))["unattended"] and job)["state"] == "queued"
        assert "No worker is taking this job" in site.request("get", f"/corpora/{site.corpus}/").text
        site.start_worker()
        assert site.finished(scanned)["state"] == "done"
        assert site.call("get", "occurrences/", rule="AP^NP")["count"] == 1
        assert site.healthy("web")
        assert site.healthy("worker")
