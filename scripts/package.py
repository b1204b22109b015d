"""Builds the sdist, both wheels and the `.vsix` into a folder: `dist`, unless one is given.

The `.vsix` holds every wheel of this version that is in that folder, and the sdist.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
EXTENSION = ROOT / "clients" / "vscode"


def build_server(folder: Path) -> list[Path]:
    with tempfile.TemporaryDirectory() as scratch:
        builder = venv.EnvBuilder(with_pip=True)
        builder.create(scratch)
        python, built = builder.ensure_directories(scratch).env_exe, Path(scratch, "built")
        subprocess.run([python, "-m", "pip", "install", "--quiet", "build"], check=True)
        command = [python, "-P", "-m", "build", "--outdir", built, ROOT]
        for is_compiled in "01":
            subprocess.run(
                command, env={**os.environ, "SHADERLENS_COMPILE": is_compiled}, check=True
            )
        release = next(built.glob("*.tar.gz")).name.removesuffix(".tar.gz")
        shutil.copytree(built, folder, dirs_exist_ok=True)
    return [folder / f"{release}.tar.gz", *folder.glob(f"{release}-*.whl")]


def build_extension(servers: list[Path], folder: Path) -> None:
    npm = shutil.which("npm") or sys.exit("The extension needs Node.js and npm.")
    bundled = EXTENSION / "server"
    shutil.rmtree(bundled, ignore_errors=True)
    bundled.mkdir()
    for each in servers:
        shutil.copy(each, bundled)
    shutil.copy(ROOT / "LICENSE", EXTENSION)
    for words in (["ci", "--no-audit", "--no-fund"], ["run", "package", "--", "-o", str(folder)]):
        subprocess.run([npm, *words], cwd=EXTENSION, check=True)


if __name__ == "__main__":
    output = Path(sys.argv[1]).resolve() if sys.argv[1:] else ROOT / "dist"
    build_extension(build_server(output), output)
