"""The examples in the docs run, and their links lead somewhere."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "README.zh.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(console|python)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def name_of(page):
    return page.relative_to(ROOT).as_posix()


@pytest.mark.parametrize(
    "page", [p for p in PAGES if BLOCK.search(p.read_text("utf-8"))], ids=name_of
)
def test_examples_run(page, cli, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    names = {}
    for kind, body in BLOCK.findall(page.read_text("utf-8")):
        if kind == "python":
            exec(body, names)
            continue
        for line in re.findall(r"^\$ (.*)", body.replace("\\\n", ""), re.MULTILINE):
            program, *arguments = shlex.split(line, comments=True)
            if program == "yaodian" and not {"|", ">"} & set(arguments):
                run = cli(*arguments)
                assert run.status == 0, f"{line}\n{run.err}"
            else:
                scripts = str(Path(sys.executable).parent)
                monkeypatch.setenv("PATH", scripts, prepend=os.pathsep)
                subprocess.run(line, shell=True, check=True, timeout=300)


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_to_files(page):
    targets = re.findall(r"\]\((?!http|#)([^)#\s]+)", page.read_text("utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
