import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize(("forbidden", "code"), [("", 0), ("1", 1)])
def test_a_skipped_suite_is_named_and_fails_the_run_only_when_skips_are_forbidden(tmp_path, forbidden, code):
    (tmp_path / "test_fine.py").write_text("def test_fine(): pass")
    (tmp_path / "test_needy.py").write_text("import pytest\npytest.skip('needs X', allow_module_level=True)")
    environment = {
        "KUBESANDBOX_NO_SKIPS": forbidden,
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        "PYTHONPATH": str(Path(__file__).parent),
    }
    command = [sys.executable, "-m", "pytest", "-p", "skips"]
    result = subprocess.run(
        command, cwd=tmp_path, env=os.environ | environment, capture_output=True, text=True
    )
    assert "test_needy.py (1): needs X" in result.stdout
    assert result.returncode == code
