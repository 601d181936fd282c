"""Each snippet is a bot's module, in a folder that holds all of FILES."""

import ast
import textwrap

import pytest

from carl_sc2.ladder.matching import matches
from carl_sc2.ladder.project import Project
from carl_sc2.ladder.reads.statements import find_uses

FILES = "a.json b.json notes/a.txt notes/key.pem pkg/c.json builds/x.toml builds/y.toml builds/z.bak map_1.npy m/win.pt"
HEAD = "import glob, json, os, numpy as np, torch\nfrom os.path import dirname, join\nfrom pathlib import Path\n"
BUILDS = "builds/x.toml builds/y.toml"


@pytest.fixture
def found(project):
    def find(code, **modules):
        sources = {"pkg/main.py": code} | {f"pkg/{name}.py": text for name, text in modules.items()}
        trees = {file: ast.parse(HEAD + textwrap.dedent(text)) for file, text in sources.items()}
        uses = find_uses(trees, lambda module: module.replace(".", "/") + ".py")
        own = Project(project(empty=FILES), "pkg/main.py")
        return [match for path in uses.read for match in matches(path, own, {"", "pkg"})]

    return find


def packed(found):
    return " ".join(sorted({match.name for match in found if not match.doubt}))


@pytest.mark.parametrize(
    ("code", "files"),
    [
        ("open('./a.json')", "a.json"),
        ("open(file='a.json', mode='rb')", "a.json"),
        ("(Path(__file__).parent / '../a.json').read_text()", "a.json"),
        ("Path(__file__).with_name('c.json').open()", "pkg/c.json"),
        ("Path(__file__).resolve().parents[1].joinpath('notes', 'a.txt').read_bytes()", "notes/a.txt"),
        ("Path(__file__).with_stem('c').with_suffix('.json').read_text()", "pkg/c.json"),
        ("HERE = dirname(os.path.abspath(__file__))\nnp.load(join(HERE, os.pardir, 'map_1.npy'))", "map_1.npy"),
        ("torch.load(f'{dirname(dirname(__file__))}/m/win.pt', 'cpu')", "m/win.pt"),
        ("open(str(Path.cwd() / 'a') + '.json')", "a.json"),
        ("open('%s.json' % 'a'); open('{}/{n}.txt'.format('notes', n='a'))", "a.json notes/a.txt"),
        ("open(os.sep.join(['notes', 'a.txt']))", "notes/a.txt"),
        (
            "from carl_sc2.layers.strategic.openings import read_opening as r\nr(Path('builds') / 'x.toml')",
            "builds/x.toml",
        ),
        ("from carl_sc2.learning.advice import Advisor\nAdvisor.load('m')", "m/win.pt"),
        ("import pandas, configparser\npandas.read_csv('a.json')\nconfigparser.X().read(['b.json'])", "a.json b.json"),
        ("from importlib.resources import files\n(files('pkg') / 'c.json').read_text()", "pkg/c.json"),
        ("import pkgutil\npkgutil.get_data(__package__, 'c.json')", "pkg/c.json"),
        ("open(os.environ.get('PLAN', 'a.json'))", "a.json"),
        ("for name in ('a', 'b'):\n open(f'{name}.json')", "a.json b.json"),
        ("P = {'z': 'a.json', 't': 'b.json'}\nopen(P['z'])", "a.json"),
        ("P = {'z': 'a.json', 't': 'b.json'}\nopen(P[race()])", "a.json b.json"),
        ("P = []\nP.append('a.json')\n[open(p) for p in P]", "a.json"),
        ("p = 'a.json'\nif odd():\n p = 'b.json'\nopen(p)", "a.json b.json"),
        ("list(map(open, ['a.json']))", "a.json"),
        ("list(Path('builds').glob('*.toml'))", BUILDS),
        ("glob.glob('**/*.toml', recursive=True)", BUILDS),
        ("P = list(Path('builds').glob('*.toml'))\nlen(P); open(P[0])", BUILDS),
        ("for p in chain(['a.json'], ['b.json']): open(p)", "a.json b.json"),
        ("for name in 'a b'.split():\n open(name + '.json')", "a.json b.json"),
        ("import sys\nopen(join(sys.path[0], 'a.json')); open(os.path.relpath('b.json'))", "a.json b.json"),
        ("def f(**given): open(given['p'])\nf(p='a.json', q='b.json')", "a.json"),
        ("[p.read_text() for p in Path('builds').iterdir() if p.suffix == '.toml']", BUILDS),
        ("for n in os.listdir('builds'):\n if not n.endswith('.toml'): continue\n open(join('builds', n))", BUILDS),
        ("for d, _, ns in os.walk('builds'):\n for n in ns: open(join(d, n))", f"{BUILDS} builds/z.bak"),
        ("open(f'builds/{race()}.toml'); np.load(f'map_{number()}.npy')", f"{BUILDS} map_1.npy"),
        ("def get(name='x'): return open(f'builds/{name}.toml')\nget()", "builds/x.toml"),
        ("def at(n): return Path(n)\nat('a.json').read_text(); at('b.json').write_text('')", "a.json"),
        ("class B:\n def step(s): open(s.p)\n def start(s): s.p = 'a.json'", "a.json"),
        ("class B:\n def get(s, n): open(f'builds/{n}.toml')\n def step(s): s.get('y')", "builds/y.toml"),
        ("class A:\n def step(s): open(s.P)\nclass B(A):\n P = 'a.json'", "a.json"),
        ("class A:\n def __init__(s, p): open(p)\nclass B(A):\n def __init__(s): super().__init__('a.json')", "a.json"),
        ("class B:\n @property\n def p(s): return 'a.json'\n def step(s): open(s.p)", "a.json"),
        (
            "@dataclass\nclass C:\n p: str = 'a.json'\n q: str = ''\nc = C(q='b.json')\nopen(c.p), open(c.q)",
            "a.json b.json",
        ),
        ("P = None\nclass B:\n def step(s): open(P)\n def start(s):\n  global P\n  P = 'a.json'", "a.json"),
        (
            "class F:\n def __init__(s, p): s.p = p\n def get(s): open(s.p)\n def put(s): open(s.p, 'w')\n"
            "F('a.json').get(); F('b.json').put()",
            "a.json",
        ),
        ("class C:\n p: Path = field(default_factory=lambda: Path('a.json'))\nPath.read_text(C().p)", "a.json"),
        ("os.open('a.json', os.O_RDONLY); os.open('b.json', os.O_WRONLY | os.O_CREAT)", "a.json"),
        ("def f(p): return f(p + '/x') or open(p)\nf('a.json')", "a.json"),
        ("x = " + "1 + " * 900 + "1\nopen('a.json')", "a.json"),
    ],
)
def test_a_path_is_followed_to_where_it_is_read(found, code, files):
    assert packed(found(code)) == files


def test_a_path_is_followed_through_other_modules(found):
    paths = "HERE = Path(__file__).parent\nNAME = 'a.json'\ndef load(path): return json.load(open(path))"
    code = "from . import paths\nfrom pkg.paths import HERE, load\nload(HERE / 'c.json')\nopen(paths.NAME)"
    assert packed(found(code, paths=paths)) == "a.json pkg/c.json"


@pytest.mark.parametrize(
    "code",
    [
        "WORDS = ['notes', 'a.json', 'builds/*.toml']",
        "state = {'notes': 1, 'a.json': 2}\nstate.get('a.json')",
        "print('a.json'); logger.info(f'cannot read {Path(\"b.json\")}'); json.loads('a.json')",
        "open('a.json', 'w'); open('b.json', mode='ab'); Path('notes/a.txt').open('w'); np.save('map_1.npy', 1)",
        "Path('a.json').write_text(''); Path('notes').mkdir(); Path('b.json').exists()",
        "open('notes'); load('notes')",
        "len(os.listdir('notes')); list(Path('notes').glob('*'))",
        "len(glob.glob('notes/*.txt')); [p.unlink() for p in Path('builds').glob('*.toml')]",
        "p = 'a.json'\nopen(p, 'w')\np = 'none.json'\nopen(p)",
        "class B:\n def load(s, word): print(word)\n def step(s): s.load('a.json')",
        "def main(): open('a.json')\nif __name__ == '__main__':\n main()\n open('b.json')",
        "open(anything()); open(f'{folder()}/{name()}')",
    ],
)
def test_a_word_or_a_path_that_is_not_read_brings_nothing(found, code):
    assert found(code) == []


@pytest.mark.parametrize(
    ("code", "file"),
    [
        ("open(f'{name()}.json')", "a.json"),
        ("open(join('notes', name()))", "notes/key.pem"),
        ("open(Path(__file__).with_name(name()))", "pkg/c.json"),
        ("open(folder() / 'c.json')", "pkg/c.json"),
        ("[open(name) for name in os.listdir('.')]", "a.json"),
        ("open('notes\\\\a.txt')", "notes/a.txt"),
    ],
)
def test_a_path_that_could_be_many_files_names_them_and_brings_none(found, code, file):
    assert packed(found(code)) == "" and file in [match.name for match in found(code)]
