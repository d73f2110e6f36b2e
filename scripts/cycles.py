#!/usr/bin/env python3
"""Fails if files of one crate, or of the page's TypeScript, import each other in a circle.

A Rust file imports the file that defines what it names, so `mod` lines and re-exports count for
nothing. Cargo refuses a circle of crates by itself.
"""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
Imports = dict[Path, set[Path]]

NOT_CODE = re.compile(r"""//.*|r(#*)"(?s:.*?)"\1|"(?:[^"\\]|\\(?s:.))*"|'(?:[^'\\]|\\.)'""")
USE = re.compile(r"(pub(?:\([^)]*\))? )?\buse ([^;<]+);")
PATH = re.compile(r"(?<![\w:])\w+(?:::\w+)+")
TEST_MODULE = re.compile(r"^mod tests \{(?s:.*)", re.MULTILINE)
SCRIPT_IMPORT = re.compile(r'(?:from |import\(?\s*)"(\.[^"]*)"')


def leaves(tree: str) -> Iterator[tuple[str, list[str]]]:
    """Each name that a `use` brings in, with its path."""
    open_paths: list[list[str]] = [[]]
    for text, mark in re.findall(r"([^{},]*)([{},]|$)", tree):
        path, _, alias = text.strip().partition(" as ")
        whole = open_paths[-1] + [part for part in path.split("::") if part]
        if mark == "{":
            open_paths.append(whole)
        elif path:
            whole = whole[:-1] if whole[-1] == "self" else whole
            yield alias or whole[-1], whole
        if mark == "}":
            open_paths.pop()


class Module:
    def __init__(self, file: Path, parent: "Module | None") -> None:
        self.file, self.parent = file, parent
        self.root: Module = parent.root if parent else self
        self.code = TEST_MODULE.sub("", NOT_CODE.sub("", file.read_text()))
        folder = file.parent if not parent or file.stem == "mod" else file.with_suffix("")
        self.children = {
            name: Module(child, self)
            for name in re.findall(r"\bmod (\w+);", self.code)
            for child in (folder / f"{name}.rs", folder / name / "mod.rs")
            if child.exists()
        }
        self.uses = [
            (bool(public), name, path)
            for public, tree in USE.findall(self.code)
            for name, path in leaves(tree)
        ]

    def all(self) -> Iterator["Module"]:
        yield self
        for child in self.children.values():
            yield from child.all()

    def defines(self, name: str) -> bool:
        kinds = "fn|struct|enum|trait|type|const|static|macro_rules!"
        return bool(re.search(rf"^(?:\S.* )?(?:{kinds}) {name}\b", self.code, re.MULTILINE))

    def find(self, path: list[str], seen: frozenset[object] = frozenset()) -> "Module | None":
        """The module that defines what a path names here, unless another crate does."""
        if not path or path == ["*"]:
            return self
        first, rest = path[0], path[1:]
        if (self, first) in seen:
            return None
        seen |= {(self, first)}
        scopes = {"crate": self.root, "super": self.parent, "self": self, **self.children}
        if scope := scopes.get(first):
            return scope.find(rest, seen)
        if self.defines(first):
            return self
        named = [to + rest for _, name, to in self.uses if name == first]
        globbed = [to[:-1] + path for _, name, to in self.uses if name == "*"]
        return next(filter(None, (self.find(to, seen) for to in named or globbed)), None)

    def imports(self) -> set[Path]:
        body = USE.sub("", self.code)
        used = [
            path
            for public, name, path in self.uses
            if not public or (name != "*" and re.search(rf"(?<!mod )\b{name}\b", body))
        ]
        spelled = [path.split("::") for path in PATH.findall(body)]
        found = (self.find(path) for path in used + spelled)
        return {module.file for module in found if module and module is not self}


def of_rust() -> Imports:
    folders = ("server/*/src", "web/src", "web/*/src", "tests/*/src")
    roots = [
        file for at in folders for name in ("lib", "main") for file in ROOT.glob(f"{at}/{name}.rs")
    ]
    return {it.file: it.imports() for root in roots for it in Module(root, None).all()}


def of_scripts() -> Imports:
    def named_by(file: Path) -> Iterator[Path]:
        for name in SCRIPT_IMPORT.findall(file.read_text()):
            stem = (file.parent / name).resolve()
            yield from filter(Path.is_file, (stem.with_suffix(".ts"), stem / "index.ts"))

    return {file: set(named_by(file)) for file in ROOT.glob("static/**/*.ts")}


def circles(imports: Imports) -> Iterator[list[Path]]:
    """Each circle is cut once it is told, so that the next can be found."""
    while True:
        try:
            TopologicalSorter(imports).prepare()
            return
        except CycleError as error:
            circle: list[Path] = error.args[1][::-1]
            imports[circle[0]].remove(circle[1])
            yield circle


def main() -> int:
    found = list(circles(of_rust() | of_scripts()))
    for circle in found:
        print(" -> ".join(str(file.relative_to(ROOT)) for file in circle))
    return int(bool(found))


if __name__ == "__main__":
    sys.exit(main())
