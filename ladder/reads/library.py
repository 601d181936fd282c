"""What the functions of Python and of the usual libraries do with a path."""

import posixpath
import re
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePosixPath

from .values import (
    EVERY_FOLDER,
    NOTHING,
    STAR,
    TOP,
    UNKNOWN,
    WILDCARDS,
    DictValue,
    Dotted,
    Items,
    Value,
    combined,
    either,
    elements,
    item,
    joined,
    many,
    one,
    printed,
    row,
    spliced,
    texts,
)

READERS = re.compile(
    r"(load|read|open)(_\w+)?|\w+_(load|open)|from_?file|from_pretrained|loadtxt|loadmat|genfromtxt|imread|memmap|getlines?"
    r"|(Zip|Tar|Gzip|BZ2|LZMA)?File|FileIO|CDLL|LoadLibrary|CaseStore|InferenceSession|fileConfig|run_path|copyfile|copy2"
    r"|copytree|unpack_archive"
)
"""The names of a library's functions that read the file in their first argument, as `np.load` and `read_opening` do."""
OTHER_READERS = {"shutil.copy", "sqlite3.connect", "fileinput.input"}
PATH_KEYWORDS = re.compile(r"f|fp|src|io|fname|name|database|folder|\w*(file|path)\w*")
FOLDER_READERS = ("copytree", "from_pretrained", "load_model", "saved_model.load")
WRITING_MODE = re.compile(r"[bt]?[wax][bt+]*([:|]\w*)?")
PATTERN = str.maketrans(WILDCARDS)
FIELD = re.compile(r"\{(\w*)([^{}]*)\}|%(?:\((\w+)\))?([\d.]*)[a-z]")

ON_TEXT: dict[str, Callable[[str], str]] = {
    "parent": lambda path: posixpath.normpath(f"{path or '.'}/.."),
    "name": posixpath.basename,
    "stem": lambda path: PurePosixPath(path).stem,
    "value": str,  # Of an enum's member.
    "lower": str.lower,
    "upper": str.upper,
    "strip": str.strip,
    "dirname": posixpath.dirname,
    "basename": posixpath.basename,
    **dict.fromkeys(("str", "fspath", "as_posix", "as_file", "normpath", "relpath", "expanduser", "expandvars"), str),
    **dict.fromkeys(("resolve", "absolute", "abspath", "realpath"), lambda path: posixpath.normpath(_absolute(path))),
}
ON_TWO_TEXTS: dict[str, Callable[[str, str], str]] = {
    "with_name": lambda path, name: posixpath.join(posixpath.dirname(path), name),
    "with_suffix": lambda path, suffix: posixpath.splitext(path)[0] + suffix,
    "with_stem": lambda path, stem: posixpath.join(posixpath.dirname(path), stem + posixpath.splitext(path)[1]),
    "removesuffix": str.removesuffix,
    "removeprefix": str.removeprefix,
}
PLACES = {"getcwd": TOP, "cwd": TOP, "home": "~"}
CONSTANTS = {"os.sep": "/", "os.path.sep": "/", "os.pardir": "..", "os.path.pardir": "..", "os.curdir": "."}


@dataclass(frozen=True)
class Call:
    name: str
    """With its module. For a method of something that is not from a module, it starts with a dot."""
    arguments: tuple[Value, ...]
    keywords: dict[str, Value]
    owner: Value = NOTHING
    """What a method is called on."""

    @property
    def last(self) -> str:
        return self.name.rpartition(".")[2]

    def argument(self, place: int, keyword: str = "") -> Value:
        return self.arguments[place] if place < len(self.arguments) else self.keywords.get(keyword, NOTHING)


def paths_sought(call: Call) -> Value:
    """By a pattern. A listing of everything says nothing of what is read, until one of its names is opened."""
    found = texts(elements(result(call))) if call.last in ("glob", "iglob", "rglob") else ()
    return frozenset(path for path in found if posixpath.basename(path).strip(f"{STAR}."))


def paths_counted_or_deleted(call: Call) -> Value:
    subject = call.owner or call.argument(0)
    return subject | elements(subject) if call.last in ("len", "unlink") or call.name == "os.remove" else NOTHING


def paths_read(call: Call) -> Value:
    if texts(call.owner):
        is_read = call.last in ("read_text", "read_bytes") or (call.last == "open" and _reads(call.argument(0, "mode")))
        return call.owner if is_read else NOTHING
    if call.name.startswith(("pkgutil.get_data", "importlib.resources.read_", "importlib.resources.open_")):
        return joined(_package_folder(call.argument(0)), call.argument(1))
    if call.last == "spec_from_file_location":
        return call.argument(1, "location")
    if call.name == "os.open":
        return call.argument(0) if Dotted("os.O_RDONLY") in call.argument(1) else NOTHING
    if call.last == "create_engine":
        return frozenset(url.removeprefix("sqlite:///") for url in texts(call.argument(0, "url")))
    if not (READERS.fullmatch(call.last) or call.name in OTHER_READERS) or not _reads(call.argument(1, "mode")):
        return NOTHING
    named = (value for keyword, value in call.keywords.items() if PATH_KEYWORDS.fullmatch(keyword))
    path = call.arguments[0] if call.arguments else either(named)
    if call.name.endswith("Advisor.load"):
        return either(joined(path, one(name)) for name in ("win.pt", f"build-{STAR}.pt")) if path else NOTHING
    if call.name.endswith(FOLDER_READERS) and path:
        return path | joined(path, one(f"{EVERY_FOLDER}/{STAR}"))
    if call.name.startswith(("stable_baselines3.", "sb3_contrib.")):
        return path | spliced(path, one(".zip"))
    return path | elements(path)


def result(call: Call) -> Value:
    """Of a function or a method. `Path(a).resolve()` and `os.path.abspath(a)` are the same to it."""
    first, *rest = (call.owner, *call.arguments) if call.owner else call.arguments or (NOTHING,)
    second = rest[0] if rest else NOTHING
    match call.last:
        case "Path" | "PurePath" | "PosixPath" | "PurePosixPath" if not call.arguments:
            return one(".")
        case "join" if call.owner:
            lists = (each.values for each in second if isinstance(each, Items) and each.ordered)
            return either(combined(lambda glue, *parts: glue.join(parts), first, *parts) for parts in lists)
        case "Path" | "PurePath" | "PosixPath" | "PurePosixPath" | "join" | "joinpath":
            return joined(first, *rest)
        case "str":
            return frozenset(texts(printed(first))) - {UNKNOWN}
        case name if name in ON_TEXT and texts(first):
            return combined(ON_TEXT[name], first)
        case name if name in ON_TWO_TEXTS and texts(first):
            return combined(ON_TWO_TEXTS[name], first, second)
        case name if name in PLACES:
            return one(PLACES[name])
        case "replace" if texts(first) and len(rest) == 2:
            return combined(str.replace, first, *rest)
        case "format" if call.owner:
            return formatted(first, call.arguments, call.keywords)
        case "split" | "splitext" if not call.owner and texts(first):
            split = posixpath.split if call.last == "split" else posixpath.splitext
            return either(row(*map(one, split(path))) for path in texts(first))
        case "split" if call.owner and not rest:
            return many(frozenset(word for text in texts(first) for word in text.split()))
        case "files" if "resources" in call.name:
            return _package_folder(first) if first else NOTHING
        case "glob" | "iglob" | "rglob" | "iterdir" | "scandir" | "listdir" | "walk":
            return _listing(call, first, second)
    return _of_collection(call, first, rest)


def formatted(template: Value, arguments: tuple[Value, ...], keywords: dict[str, Value]) -> Value:
    """By `str.format` or `%`."""
    results = []
    for text in texts(template):
        parts, end = [], 0
        for place, field in enumerate(FIELD.finditer(text)):
            key = field[1] or field[3] or str(place)
            value = (dict(zip(map(str, range(len(arguments))), arguments, strict=True)) | keywords).get(key, NOTHING)
            parts += [one(text[end : field.start()]), NOTHING if field[2] or field[4] else printed(value)]
            end = field.end()
        results.append(spliced(*parts, one(text[end:])))
    return either(results)


def attribute_of_text(path: str, name: str) -> Value:
    if name == "parents":
        return row(*(one(posixpath.normpath(path + "/.." * count)) for count in range(1, 8)))
    if name == "path":  # Of what `os.scandir` gives.
        return one(path)
    return combined(ON_TEXT[name], one(path)) if name in ("parent", "name", "stem", "value") else NOTHING


def _listing(call: Call, first: Value, second: Value) -> Value:
    folder = first if call.owner or call.arguments else one(".")
    match call.last:
        case "listdir":
            return many(one(STAR))
        case "iterdir" | "scandir":
            return many(joined(folder, one(STAR)))
        case "walk":
            return many(row(joined(folder, one(EVERY_FOLDER)), NOTHING, many(one(STAR))))
    is_method = not call.name.startswith("glob.")
    pattern = combined(lambda text: text.translate(PATTERN), (second if call.owner else first))
    if not is_method:
        return many(joined(call.keywords["root_dir"], pattern) if "root_dir" in call.keywords else pattern)
    return many(joined(call.owner, one(EVERY_FOLDER if call.last == "rglob" else ""), pattern))


def _of_collection(call: Call, first: Value, rest: list[Value]) -> Value:
    rows = [pair for each in first if isinstance(each, DictValue) for pair in each.rows]
    match call.last:
        case "list" | "tuple" | "set" | "frozenset" | "sorted" | "reversed" | "iter" | "keys" | "sample" | "cycle":
            return many(elements(first))
        case "chain":
            return many(either(map(elements, call.arguments)))
        case "choice" | "max" | "min" | "next":
            return elements(first)
        case "filter" if rest:
            return rest[0]
        case "enumerate":
            return many(row(NOTHING, elements(first)))
        case "zip":
            return many(row(*map(elements, call.arguments)))
        case "items":
            return one(Items(tuple(row(*pair) for pair in rows))) if rows else NOTHING
        case "values":
            return many(either(held for _, held in rows))
        case "get" | "pop" | "getenv":
            return item(call.owner, call.argument(0)) | call.argument(1, "default")
        case "dict" if call.keywords:
            return one(DictValue(tuple((one(key), held) for key, held in call.keywords.items())))
        case "field" | "Field":
            return call.keywords.get("default", NOTHING)
    return NOTHING


def _reads(mode: Value) -> bool:
    return not (modes := texts(mode)) or not all(map(WRITING_MODE.fullmatch, modes))


def _absolute(path: str) -> str:
    return path if path.startswith((UNKNOWN, "~")) else posixpath.join(TOP, path)


def _package_folder(package: Value) -> Value:
    names = frozenset(getattr(each, "name", each) for each in package)
    return combined(lambda name: f"{TOP}/{name.replace('.', '/')}", names) if texts(names) else NOTHING
