import json
import os
import subprocess
import sysconfig

from rigs.tools import ROOT, program


def test_a_diagnostic_appears_and_clears_and_the_buffer_compiles(tmp_path):
    shader = tmp_path / "a.frag"
    shader.write_text("#version 450\nvoid main() { float x = /* é */ sst; }\n", encoding="utf-8")
    environment = {
        **os.environ,
        "PATH": sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"],
        "XDG_STATE_HOME": str(tmp_path),
    }
    command = [program("nvim"), "--clean", "--headless", "-n", "--cmd", "set rtp+=clients/neovim"]
    command += ["-l", "tests/neovim.lua", shader]
    done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, timeout=200)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout) == {
        "message": "'sst' : undeclared identifier",
        "listing": "; SPIR-V",
    }
