import os
import subprocess
import sys

import pytest

from rigs.tools import ROOT, program


@pytest.fixture(scope="session")
def packages(tmp_path_factory):
    """A folder with the sdist, the wheels and the `.vsix`."""
    program("npm")
    folder = tmp_path_factory.mktemp("dist")
    subprocess.run([sys.executable, ROOT / "scripts" / "package.py", folder], check=True)
    return folder


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("SHADERLENS_FORBID_SKIPS"):
        report.outcome = "failed"
    return report
