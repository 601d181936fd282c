import pkgutil
import re
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PAGES = {path: path.read_text(encoding="utf-8") for path in (*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"))}


def prose(text):
    return re.sub(r"(?ms)^```.*?^```", "", text)


def anchors(text):
    headings = re.findall(r"(?m)^#+ (.*)", prose(text))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_a_heading_and_every_page_is_in_the_readme():
    dead, in_readme = [], set()
    for page, text in PAGES.items():
        for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(text)):
            target = (page.parent / file).resolve() if file else page
            if not target.exists() or (anchor and anchor not in anchors(PAGES[target])):
                dead.append(f"{page.name}: {file}#{anchor}")
            if page.name == "README.md":
                in_readme.add(target)
    assert not dead
    assert set(ROOT.glob("docs/*.md")) <= in_readme


def test_the_table_of_formats_has_the_versions_that_the_code_writes():
    table = PAGES[ROOT / "docs/architecture.md"].partition("## Stored formats")[2]
    stated = {name: int(version) for version, name in re.findall(r"\| (\d+) \| `([\w.]+)` \|", table)}
    assert stated and stated == {name: pkgutil.resolve_name(name) for name in stated}
