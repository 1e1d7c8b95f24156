"""Settings for the tests and for the examples in the source's docstrings."""

import os
from importlib.util import find_spec

import pytest

if not find_spec("torch"):
    collect_ignore = ["src/aspectgraph/train"]


def pytest_sessionfinish(session):
    """CI installs everything, so a skipped test there is a broken set-up."""
    reporter = session.config.pluginmanager.get_plugin("terminalreporter")
    if os.environ.get("ASPECTGRAPH_NO_SKIPS") and reporter and reporter.stats.get("skipped"):
        session.exitstatus = pytest.ExitCode.TESTS_FAILED
