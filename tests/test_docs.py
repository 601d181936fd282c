import pkgutil
import re
import shlex
from pathlib import Path

import pytest
import typer

import carl_sc2
from carl_sc2.cli.main import app

ROOT = Path(__file__).resolve().parents[1]
MANUAL = set(ROOT.glob("docs/**/*.md"))
PAGES = {path: path.read_text(encoding="utf-8") for path in (*ROOT.glob("*.md"), *MANUAL)}


def prose(text):
    return re.sub(r"(?ms)^```.*?^```", "", text)


def blocks(text, language):
    return re.findall(f"(?s)```{language}\n(.*?)```", text)


def anchors(text):
    headings = re.findall(r"(?m)^#+ (.*)", prose(text))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_a_heading():
    dead = []
    for page, text in PAGES.items():
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(text)):
            target = (page.parent / file).resolve() if file else page
            if not target.exists() or (anchor and anchor not in anchors(PAGES[target])):
                dead.append(f"{page.name}: {file}#{anchor}")
    assert not dead


def test_every_page_is_in_the_readmes_tables_from_which_the_site_takes_its_navigation():
    contents = PAGES[ROOT / "README.md"].partition("\n## Documentation\n")[2]
    assert {ROOT / page for page in re.findall(r"\]\((docs/[^)#]+)\)", contents)} == MANUAL


def test_every_command_that_a_page_shows_exists_with_its_options():
    lines = [line for text in PAGES.values() for block in blocks(text, "sh") for line in block.splitlines()]
    shown = [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("carl ")]
    assert shown
    top = typer.main.get_command(app)
    for words in shown:
        command = top
        for word in words:
            command = command.commands[word] if hasattr(command, "commands") else command
        options = {name for option in command.params for name in (*option.opts, *option.secondary_opts)}
        assert {word for word in words if word.startswith("--")} <= options, words


def test_every_export_is_in_the_api_reference():
    listed = re.findall(r"(?m)^::: carl_sc2\.(\w+)$", "\n".join(PAGES.values()))
    assert set(carl_sc2.__all__) == set(listed)


@pytest.mark.parametrize("page", ["cases", "playing", "simulator-api", "tables"])
def test_the_python_of_a_reference_page_runs(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    examples = blocks(PAGES[ROOT / f"docs/{page}.md"], "python")
    assert examples
    for code in examples:
        exec(code, {})


def test_the_table_of_formats_has_the_versions_that_the_code_writes():
    table = PAGES[ROOT / "docs/architecture.md"].partition("## Stored formats")[2]
    stated = {name: int(version) for version, name in re.findall(r"\| (\d+) \| `([\w.]+)` \|", table)}
    assert stated and stated == {name: pkgutil.resolve_name(name) for name in stated}
