import os
import re
import sys
import venv
from pathlib import Path

import pytest
from support import ROOT, run_python

USE = """
import importlib.metadata, pathlib, paddock
assert pathlib.Path(paddock.__file__).is_relative_to(pathlib.Path.cwd()), paddock.__file__
assert pathlib.Path(paddock.__file__).with_name("py.typed").exists()
print(*[point.value for point in importlib.metadata.entry_points(group="inspect_ai")])
with paddock.sync.open_session("host_process") as session:
    print(session.exec("echo hello").stdout, end="")
"""


def test_the_wheel_works_alone_outside_the_checkout(tmp_path: Path) -> None:
    # It builds the wheel from the source archive, so a file that is missing from either shows.
    run_python("-m", "build", "--no-isolation", "--outdir", tmp_path, ROOT / "python")
    (wheel,) = tmp_path.glob("*.whl")
    venv.create("venv", symlinks=True)
    python = tmp_path / "venv/bin/python"
    run_python("-m", "pip", "--python", python, "install", "--no-index", wheel)
    assert run_python("-I", "-c", USE, python=python) == "paddock.inspect_ai\nhello\n"


BLOCKS = [
    block
    for page in ("README.md", "docs/python.md")
    for block in re.findall(r"^```python\n(.*?)^```", (ROOT / page).read_text(), re.MULTILINE | re.DOTALL)
    if "inspect_ai" not in block
]


@pytest.mark.parametrize("block", BLOCKS, ids=range(len(BLOCKS)))
def test_the_manuals_code_prints_what_it_says(block: str, image: str) -> None:
    os.symlink(ROOT / "examples", "examples")
    promised = re.findall(r"print\(.*  # (.*)", block)
    assert promised
    assert run_python("-c", block.replace("debian:12", image), python=sys.executable).splitlines() == promised
