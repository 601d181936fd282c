"""What `mkdocs build` needs beyond mkdocs.yml."""

import logging
import re
import shutil
import tomllib
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.plugins import event_priority
from mkdocs.structure.files import File, Files
from mkdocs.structure.pages import Page

ROOT = Path(__file__).resolve().parents[1]
ROOT_PAGES = {"README.md": "index.md", "CHANGELOG.md": "changelog.md", "LICENSE": "licence.md"}
FROM_THE_NETWORK = re.compile(r"""<(?:link\b[^>]*\bhref|\w+\b[^>]*\bsrc)=["']?((?:https?:)?//[^"'\s>]+)""")

log = logging.getLogger("mkdocs.hooks")
sources = TemporaryDirectory()


@event_priority(100)
def on_config(config: MkDocsConfig) -> None:
    config.nav = _navigation()
    config.plugins["mkdocstrings"].config["handlers"]["python"]["paths"] = [_copy_of_the_package()]


def _navigation() -> list[dict[str, Any]]:
    """The headings and links of the README's Documentation section, so that pages are listed in one place."""
    contents = (ROOT / "README.md").read_text(encoding="utf-8").partition("\n## Documentation\n")[2]
    sections: list[dict[str, Any]] = [{"Home": "index.md"}]
    for section in contents.split("\n### ")[1:]:
        pages = re.findall(r"\[([^]]+)\]\(docs/([^)#]+)\)", section)
        sections.append({section.partition("\n")[0]: [{title[0].upper() + title[1:]: page} for title, page in pages]})
    return [*sections, {"Changelog": "changelog.md"}, {"Licence": "licence.md"}]


def _copy_of_the_package() -> str:
    """mkdocstrings finds a package by its folder's name, which the checkout need not have."""
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    patterns = ["__init__.py", "testing.py", *project["tool"]["setuptools"]["package-data"]["carl_sc2"]]
    for file in (file for pattern in patterns if pattern.endswith(".py") for file in ROOT.glob(pattern)):
        copy = Path(sources.name, "carl_sc2", file.relative_to(ROOT))
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, copy)
    return sources.name


def on_files(files: Files, config: MkDocsConfig) -> None:
    """The pages at the repository's root join the site, with their links as seen from docs/."""
    for name, page in ROOT_PAGES.items():
        text = (ROOT / name).read_text(encoding="utf-8").replace("](docs/", "](")
        for other, its_page in ROOT_PAGES.items():
            text = text.replace(f"]({other}", f"]({its_page}")
        files.append(File.generated(config, page, content=text))


def on_page_markdown(markdown: str, **_: Any) -> str:
    """Adapts what is written for GitHub: links to the root's pages, and escaped bars in a table's code."""
    for name, page in ROOT_PAGES.items():
        markdown = markdown.replace(f"../{name}", page)
    return re.sub(r"(?m)^\|.*", lambda row: re.sub("`.*?`", _unescape_bars, row[0]), markdown)


def _unescape_bars(code: re.Match[str]) -> str:
    return code[0].replace(r"\|", "|")


def on_post_page(html: str, page: Page, **_: Any) -> None:
    for address in FROM_THE_NETWORK.findall(html):
        log.warning("%s loads %s, and the manual must work offline", page.file.src_uri, address)
