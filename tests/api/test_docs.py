"""The manual's links lead somewhere, and the commands that it shows exist, with their flags."""

import re
from functools import cache

import pytest

from harness.daemon import run_growler
from harness.paths import CHECKOUT

PAGES = [
    *(CHECKOUT / f"{name}.md" for name in ("README", "CHANGELOG", "CONTRIBUTING", "SECURITY")),
    *sorted(CHECKOUT.glob("docs/*.md")),
    *sorted(CHECKOUT.glob("server/**/*.md")),
]
every_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(CHECKOUT)))


def anchors_in(page) -> set[str]:
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@every_page
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors_in(target), (path, anchor)


def test_the_readme_lists_every_page():
    linked = set(re.findall(r"\]\(docs/([\w-]+\.md)", PAGES[0].read_text()))
    assert linked == {page.name for page in CHECKOUT.glob("docs/*.md")}


@cache
def help_for(*words: str) -> str:
    return run_growler(*words, "--help").stdout


def all_commands() -> list[str]:
    return re.findall(r"^  ([a-z-]+(?: [a-z-]+)?)  ", help_for(), re.MULTILINE)


def test_every_command_is_listed():
    page = (CHECKOUT / "docs/cli.md").read_text()
    rows = "".join(re.findall(r"^\| (`.*?) \|", page, re.MULTILINE))
    assert len(all_commands()) > 40
    assert [name for name in all_commands() if not re.search(f"`{name}[ `]", rows)] == []


def test_examples_use_commands_and_flags_that_exist():
    commands = all_commands()
    manual = "\n".join(page.read_text() for page in PAGES).replace("\\\n", "")
    examples = re.findall(r"^ *growler ([a-z][^#\n]*)", manual, re.MULTILINE)
    assert len(examples) > 40
    for example in examples:
        name = max((name for name in commands if f"{example} ".startswith(f"{name} ")), key=len, default=None)
        assert name, example
        flags = set(re.findall(r"--[a-z-]+", help_for(*name.split())))
        assert set(re.findall(r"--[a-z-]+", example)) <= flags, example
