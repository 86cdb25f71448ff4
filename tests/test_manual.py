"""The manual's examples run, and its links lead somewhere."""

import re
import shlex
import shutil
from pathlib import Path

import pytest

from agogic.app.cli import build_parser, main
from agogic.engine.setups import open_setup

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "assets/weights/README.md", *sorted(ROOT.glob("docs/*.md"))]


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL)


def commands(page):
    lines = "".join(blocks(page, "sh")).replace("\\\n", "").splitlines()
    found = [re.match(r"(?:uv run )?agogic ([^>|]*)", line) for line in lines]
    return [words for match in found if match and (words := shlex.split(match[1], comments=True))]


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "assets/demos", tmp_path / "assets/demos")
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("name", ["README.md", "docs/python.md"])
def test_python_examples_write_their_files(name, checkout):
    examples = blocks(ROOT / name, "python")
    assert examples
    for example in examples:
        exec(example, {})
        assert Path(re.findall(r'"([\w.]+)"\)$', example.strip())[0]).stat().st_size


@pytest.mark.parametrize("name", ["README.md", "docs/command-line.md", "docs/daw.md"])
def test_commands_write_their_files(name, checkout):
    assert commands(ROOT / name)
    for words in commands(ROOT / name):
        assert main(words) == 0
        assert Path(words[words.index("-o") + 1]).exists()


def test_every_command_in_the_manual_is_well_formed():
    for words in (words for page in PAGES for words in commands(page)):
        assert callable(build_parser().parse_args(words).run)


def test_the_example_setup_opens(tmp_path):
    (tmp_path / "a.agogic").write_text(blocks(ROOT / "docs/formats.md", "toml")[0])
    assert open_setup(tmp_path / "a.agogic").controls.parts[1].amount == 0.5


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        linked = page.parent / target if target else page
        assert linked.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
