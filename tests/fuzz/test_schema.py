"""Schemathesis calls each operation of the OpenAPI schema, with right and wrong input."""

import os
import subprocess
import sys

from tests.fuzz.inputs import EXAMPLES
from tests.manifests import deployment, node, pod

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
# The first would end the trial. Schemathesis cannot read the second's `prefixItems`, and it takes no input.
LEFT_OUT = "deleteSandbox|getVocabulary"


def test_no_call_fails_or_answers_other_than_the_schema_says(box, tmp_path):
    box.act(apply=[node(), deployment(), pod("large", memory="1Ti")])
    box.run()
    (tmp_path / "schemathesis.toml").write_text(
        f'headers = {{ Authorization = "Bearer {box.token}" }}\nparameters = {{ "path.id" = "{box.id}" }}\n'
    )
    options = {
        "phases": "examples,fuzzing" if EXAMPLES < 1000 else "examples,coverage,fuzzing,stateful",
        "max-examples": max(EXAMPLES // 25, 1),
        "seed": 1,
        "checks": CHECKS,
        "exclude-operation-id-regex": LEFT_OUT,
        "request-timeout": 60,
        "suppress-health-check": "all",
    }
    command = [
        sys.executable,
        "-m",
        "schemathesis.cli",
        "run",
        f"{box.server_url}/api/v1/schema/?format=json",
    ]
    done = subprocess.run(
        [*command, *(f"--{name}={value}" for name, value in options.items())],
        cwd=tmp_path,
        env=os.environ | {"NO_PROXY": "127.0.0.1"},
        capture_output=True,
        text=True,
    )
    print(done.stdout, done.stderr)
    assert done.returncode == 0
    assert box.get()["revision"] > 3, "the calls did not get in"
