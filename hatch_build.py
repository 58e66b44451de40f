"""Builds the page into the wheel, so that only building from source needs Node."""

import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class PageHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":  # served from the checkout
            return
        npm = shutil.which("npm")
        if npm is None:
            self.app.abort("Building kubesandbox from source needs Node 26 or later, but npm was not found.")
        # In a copy, to leave the checkout's node_modules and any running server alone.
        self._scratch = tempfile.TemporaryDirectory()
        root, frontend = Path(self.root), Path(self._scratch.name, "frontend")
        shutil.copytree(root / "frontend", frontend, ignore=shutil.ignore_patterns("node_modules", "dist"))
        subprocess.run([npm, "ci", "--include=dev", "--no-audit", "--no-fund"], cwd=frontend, check=True)
        subprocess.run([npm, "run", "build"], cwd=frontend, check=True)
        build_data["force_include"] |= {
            str(frontend / "dist"): "sandbox/_page",
            str(root / "templates"): "sandbox/_templates",
        }

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if version != "editable":
            self._scratch.cleanup()
