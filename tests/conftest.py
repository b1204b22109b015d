import os

import pytest


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("SHADERLENS_FORBID_SKIPS"):
        report.outcome = "failed"
    return report
