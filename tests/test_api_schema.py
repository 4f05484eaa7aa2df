"""The API against its own description."""

import schemathesis
from django.core.cache import cache
from django.core.wsgi import get_wsgi_application
from hypothesis import Phase, given, settings
from schemathesis import checks

CHECKS = "not_a_server_error status_code_conformance content_type_conformance response_schema_conformance"


def test_every_operation_answers_as_the_schema_says(lead, corpus):
    flag = lead.occurrences(rule="PPLOC^VP")[0]
    real = {"sentences": flag["sentence"], "occurrences": flag["id"], "jobs": corpus.jobs[0].pk}
    real |= {"changes": lead.correct(flag, "PPLOC", "PP")["id"], "members": corpus.members.get().pk}
    headers = {"Authorization": f"Token {lead.post('/api/tokens/', name='test')['key']}", "Host": "localhost"}
    schema = schemathesis.openapi.from_wsgi("/api/schema/?format=json", get_wsgi_application(), headers=headers)
    schema.validate()
    checks.load_all_checks()
    wanted, succeeded = checks.CHECKS.get_by_names(CHECKS.split()), set()

    for operation in (result.ok() for result in schema.get_all_operations()):
        if operation.label == "DELETE /api/tokens/{id}/":
            continue  # it would sign this test out
        modes = [operation.as_strategy(generation_mode=mode) for mode in schemathesis.GenerationMode]

        @settings(max_examples=20, phases=[Phase.generate])
        @given(modes[0] | modes[1])
        def call(case):
            known = {"corpus_id": corpus.pk, "id": real.get([*case.path.split("/"), ""][4], 1)}
            case.path_parameters = {name: known[name] for name in known if f"{{{name}}}" in case.path}
            if case.call_and_validate(headers=headers, checks=wanted).status_code < 300:
                succeeded.add(case.operation.label)

        cache.clear()  # of the rate limit
        call()
    assert len(succeeded) > 30
