import json

import pytest

from tests.kube.programs import Kubectl


@pytest.fixture
def kubeconfig(box, tmp_path):
    file = tmp_path / "sandbox.kubeconfig"
    file.write_text(json.dumps(box.get("kubeconfig/")))
    return file


@pytest.fixture
def kubectl(kubeconfig):
    return Kubectl(kubeconfig)
