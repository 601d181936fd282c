import os
from pathlib import Path

import pytest

from carl_sc2.common.errors import InputError
from carl_sc2.ladder.contents import ZipContents
from carl_sc2.ladder.project import Project


def select(*included, bot="mine.py"):
    return ZipContents(Path(bot).resolve(), list(map(Path, included)), Path("bot.zip"))


def reading(*names):
    return "\n".join(f"open({name!r})" for name in names)


def told(chosen, fatal):
    return " ".join(f"{each.problem} {each.remedy}" for each in chosen.findings() if each.fatal == fatal)


def test_what_is_ignored_hidden_or_outside_is_packed_only_when_listed(project, monkeypatch):
    monkeypatch.setenv("PATH", "")
    private = ["key.json", ".env", ".conf/a.json", "out.pem", "shared/b.json", "alias.json", "old/c.json"]
    links = {"out.pem": "../away/out.pem", "shared": "../away", "alias.json": "key.json", "same.json": "plain.json"}
    files = {"mine.py": reading(*private, "plain.json", "same.json"), ".gitignore": "key.*\r\nold/\r\n"}
    project(files, links, "key.json .env .conf/a.json ../away/out.pem ../away/b.json old/c.json plain.json")
    chosen = select()
    assert sorted(chosen.own) == ["mine.py", "plain.json", "same.json"] and not set(private) & set(chosen.paths)
    assert all(f"--include {name}" in told(chosen, fatal=False) for name in private)
    assert chosen.left_out["key.json"].reason == "git ignores it, by `key.*` in .gitignore"
    chosen = select(*private)
    assert set(private) <= set(chosen.paths) and list(chosen.findings()) == []


def test_a_path_that_the_ladder_will_not_have_is_reported(project):
    root = project(empty="../above.json inside.json beside.json data/seed.json")
    project({"mine.py": reading("../above.json", (root / "inside.json").as_posix(), "data/seed.json")})
    chosen = select()
    assert list(chosen.own) == ["mine.py"] and "the ladder's" in chosen.left_out["data/seed.json"].reason
    assert "lacks ../above.json" in told(chosen, fatal=False) and "one of this machine" in told(chosen, fatal=False)
    project({"src/mine.py": reading("beside.json")})
    assert "starts from the working directory" in told(select(bot="src/mine.py"), fatal=False)


def test_a_module_that_may_not_be_packed_fails_unless_the_bot_can_do_without(project):
    source = "import linked, lib.part\nfrom pkg import private\ntry:\n import local\nexcept ImportError:\n pass"
    files = {"mine.py": source, ".gitignore": "private.py\nlocal.py", "local.py": reading("token.txt")}
    links = {"linked.py": "../away/linked.py", "lib": "../away"}
    project(files, links, "../away/linked.py ../away/part.py pkg/__init__.py pkg/private.py token.txt")
    chosen = select()
    assert sorted(chosen.own) == ["mine.py", "pkg/__init__.py"]
    assert all(name in told(chosen, fatal=True) for name in ("linked.py", "lib/part.py", "pkg/private.py"))
    assert "local.py" in told(chosen, fatal=False) and "local.py" not in told(chosen, fatal=True)
    assert told(select("linked.py", "lib", "pkg/private.py"), fatal=True) == ""


def test_only_the_imported_modules_are_packed(project):
    source = """
        import importlib, sys
        sys.path.append("vendor/src")
        import far, fast, library, sc2
        from starred import *
        importlib.import_module(f"plans.{choose()}")
    """
    wanted = "app/__init__.py fast.abi3.so library/__init__.py plans/rush.py sc2/__init__.py sc2/unit.py starred/a.py"
    unwanted = "library/keys.py starred/b.py sc2/local.py app/train.py"
    files = {"app/mine.py": source, "starred/__init__.py": "__all__ = ['a']", "vendor/src/far.py": ""}
    project(files | {".gitignore": "local.py"}, empty=f"{wanted} {unwanted}")
    chosen = select(bot="app/mine.py")
    assert (set(chosen.own), set(chosen.left_out)) == ({*files, *wanted.split()}, set(unwanted.split()))


def test_a_listed_folder_keeps_back_what_is_ignored_hidden_or_outside(project):
    links = {"assets/out.pem": "../../away/out.pem", "assets/far": "../../away", "assets/round": "."}
    files = "mine.py assets/a.bin assets/b.key assets/.env assets/.ssh/id ../away/out.pem bot.zip"
    project({".gitignore": "*.key"}, links, files)
    for listed in ("assets", "."):
        chosen = select(listed)
        assert sorted(chosen.own) == ["assets/a.bin", "mine.py"]
        assert {f"assets/{name}" for name in ("b.key", ".env", ".ssh/", "out.pem", "far/")} <= set(chosen.left_out)


@pytest.mark.parametrize("rule", ["weights/", "weights/*", "*.pt"])
def test_a_listed_folder_that_is_wholly_ignored_is_packed(project, rule):
    project({".gitignore": rule}, empty="mine.py weights/a.pt weights/.env")
    assert sorted(select("weights").own) == sorted(select("weights/*.pt").own) == ["mine.py", "weights/a.pt"]


def test_listing_one_folder_of_an_ignored_one_frees_no_more(project):
    files = {".gitignore": "private/\n*.key", "mine.py": reading("private/b.json")}
    project(files, empty="private/maps/a.bin private/maps/a.key private/b.json")
    assert sorted(select("private/maps").own) == ["mine.py", "private/maps/a.bin"]


@pytest.mark.parametrize("listed", ["none", "../away.json", "data", "hidden"])
def test_what_cannot_be_included_is_refused(project, listed):
    project(empty="mine.py ../away.json data/a.json hidden/.env")
    with pytest.raises(InputError, match="cannot include"):
        select(listed)


@pytest.mark.parametrize("rule", ["own/", "/own", "*", "own/**", "own/*"])
def test_a_project_that_an_outer_repository_ignores_keeps_its_other_rules(project, git, rule):
    files = {"../.gitignore": f"*.key\n{rule}", ".gitignore": "b.json", "mine.py": reading("a.json", "b.json", "c.key")}
    project(files, empty="a.json b.json c.key")
    git("init", "..")
    assert sorted(select().own) == ["a.json", "mine.py"]


def test_what_is_ignored_is_what_git_ignores(project, git, tmp_path):
    rules = "*.pt\n!keep.pt\n/top.json\nold/\n!old/a.json\na/**/z.csv\n# b.json\nwith space.txt\n[mn].npy\n"
    names = "a.pt keep.pt forced.pt top.json a/top.json old/a.json a/b/z.csv z.csv b.json m.npy o.npy a/in.txt in.txt"
    names += " a/b.pt mine.secret x.local"
    root = project({".gitignore": rules, "a/.gitignore": "in.txt\n!b.pt", "../personal": "*.secret"}, empty=names)
    git("init")
    git("config", "--global", "core.excludesFile", str(tmp_path / "personal"))
    project({".git/info/exclude": "*.local", "../.gitignore": "*.json"})
    git("add", "-f", "forced.pt")
    ignored = set(git("ls-files", "--others", "--ignored", "--exclude-standard").split())
    assert len(ignored) == 8
    assert set(filter(Project(root, "mine.py").obstacle, names.split())) == ignored


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_gitignore_that_windows_saved_holds(project, encoding):
    root = project(empty="key.json")
    (root / ".gitignore").write_text("key.json\r\n", encoding=encoding)
    assert "git ignores it" in Project(root, "mine.py").obstacle("key.json")


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_or_a_broken_link_is_passed_over(project):
    links = {"assets/broken": "none", "assets/circle": "circle"}
    project({"mine.py": reading("assets/pipe", "assets/circle", "x" * 300)}, links, "assets/a.bin")
    os.mkfifo("assets/pipe")
    assert sorted(select("assets").own) == ["assets/a.bin", "mine.py"]


def test_files_that_are_only_counted_are_named_and_not_packed(project):
    source = "import glob\nlen(glob.glob('replays/*.SC2Replay'))\n[open(name) for name in glob.glob('plans/*.json')]"
    project({"mine.py": source}, empty="replays/1.SC2Replay plans/a.json")
    chosen = select()
    assert sorted(chosen.own) == ["mine.py", "plans/a.json"] and list(chosen.left_out) == ["replays/1.SC2Replay"]
    assert "looked for in mine.py, line 2" in told(chosen, fatal=False)


def test_any_file_that_may_be_data_is_named(project):
    data = "constraints.json nets/policy requirements_by_race.csv"
    project(empty=f"mine.py {data} requirements-dev.txt LICENSE Makefile README.md pyproject.toml")
    assert sorted(select().left_out) == data.split()


def test_a_projects_own_run_py_is_packed_only_if_the_bot_imports_it(project):
    project({"mine.py": "", "run.py": "import ladder"}, empty="ladder.py")
    chosen = select()
    assert (list(chosen.own), list(chosen.left_out), list(chosen.findings())) == (["mine.py"], ["run.py"], [])
    project({"mine.py": "from run import SETTINGS"})
    chosen = select()
    assert (sorted(chosen.own), list(chosen.findings())) == (["ladder.py", "mine.py", "run.py"], [])
    assert chosen.paths["project-run.py"].samefile("run.py") and not chosen.paths["run.py"].samefile("run.py")


def test_a_pattern_over_every_folder_goes_round_no_link_and_into_no_environment(project):
    files = {"mine.py": "import pathlib\npathlib.Path().rglob('*.toml')"}
    project(files, {"a/round": "."}, "a/b/plan.toml venv/pyvenv.cfg venv/other.toml")
    assert sorted(select().own) == ["a/b/plan.toml", "mine.py"]
