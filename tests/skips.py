"""A pytest plugin that names what was skipped and why. With KUBESANDBOX_NO_SKIPS=1, a skip fails the run."""

import os
from collections import Counter

import pytest

VARIABLE = "KUBESANDBOX_NO_SKIPS"


def _skips(config):
    reports = config.pluginmanager.get_plugin("terminalreporter").stats.get("skipped", [])
    return Counter((report.nodeid.partition("::")[0], report.longrepr[2]) for report in reports)


def _forbidden():
    return os.environ.get(VARIABLE, "") not in ("", "0")


def pytest_sessionfinish(session):
    if _forbidden() and _skips(session.config) and session.exitstatus == pytest.ExitCode.OK:
        session.exitstatus = pytest.ExitCode.TESTS_FAILED


def pytest_terminal_summary(terminalreporter, config):
    if skips := _skips(config):
        title = f"skipped, which {VARIABLE} forbids" if _forbidden() else "skipped"
        terminalreporter.section(title, red=_forbidden(), yellow=not _forbidden())
        for (file, reason), count in skips.items():
            terminalreporter.line(f"{file} ({count}): {reason.removeprefix('Skipped: ')}")
