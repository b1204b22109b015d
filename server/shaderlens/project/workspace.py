"""The files under one folder: finding an include by its name, and who includes a header."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice

from shaderlens.project.file_names import is_header_name, is_shader, may_be_shader
from shaderlens.source.files import FileProvider, from_disk, path_key
from shaderlens.source.sequences import common_start

MAX_ENTRIES = 200_000
"""A folder with more is not a project, and the rest of it is not looked at."""
_SKIPPED = ("node_modules", "__pycache__")
_INCLUDE = re.compile(r"""#[ \t]*(?:include|moj_import)[ \t]*["<]([^">\n]+)""")


def matcher(patterns: Iterable[str]) -> Callable[[str], bool | None]:
    """Patterns are as in `.gitignore`. None means that no pattern has a say."""
    from pathspec import GitIgnoreSpec  # Most runs have no patterns.

    spec = GitIgnoreSpec.from_lines(patterns)
    return lambda path: spec.check_file(path).include


def relative(path: str, folder: str) -> str:
    return os.path.relpath(path, folder).replace(os.sep, "/")


def ancestors(folder: str) -> Iterator[str]:
    """From the folder itself."""
    yield folder
    if (parent := os.path.dirname(folder)) != folder:
        yield from ancestors(parent)


def repository_of(folder: str) -> str | None:
    return next(
        (each for each in ancestors(folder) if os.path.exists(os.path.join(each, ".git"))), None
    )


def files_in(top: str) -> Iterator[str]:
    """In a stable order, without hidden folders and without what a `.gitignore` names."""
    whole = os.path.abspath(top)
    repository = repository_of(whole)
    above = [each for each in ancestors(whole) if repository and len(each) >= len(repository)][
        :0:-1
    ]
    rules = [rule for folder in above for rule in _rules_in(folder)]
    # A folder that was asked for by name is read even if it is ignored.
    rules = [] if _is_ignored(whole, True, rules) else rules
    return islice(_walk(top, whole, rules), MAX_ENTRIES)


_Rules = list[tuple[str, Callable[[str], bool | None]]]


def _rules_in(folder: str) -> _Rules:
    source = from_disk(os.path.join(folder, ".gitignore"))
    with suppress(ValueError):  # Git passes over a malformed pattern too.
        return [(os.path.join(folder, ""), matcher(source.lines()))] if source else []
    return []


def _is_ignored(path: str, is_folder: bool, rules: _Rules) -> bool:
    verdicts = (
        matches(path[len(folder) :].replace(os.sep, "/") + "/" * is_folder)
        for folder, matches in reversed(rules)
    )
    return next((each for each in verdicts if each is not None), False)


def _walk(folder: str, whole: str, rules: _Rules) -> Iterator[str]:
    rules = rules + _rules_in(whole)
    with os.scandir(folder) as listing:
        entries = sorted((each.is_dir(follow_symlinks=False), each.name) for each in listing)
    for is_folder, name in entries:
        path, own = os.path.join(folder, name), os.path.join(whole, name)
        if (
            name.startswith(".")
            or name in _SKIPPED
            or (rules and _is_ignored(own, is_folder, rules))
        ):
            continue
        if is_folder:
            with suppress(PermissionError):
                yield from _walk(path, own, rules)
        else:
            yield path


class Workspace:
    """It looks at the disk when it is first asked, and again after `forget`."""

    def __init__(self, root: str, read: FileProvider) -> None:
        self.root = root
        self._read = read
        self._includes: dict[str, set[str]] = {}
        self._noticed: dict[str, None] = {}
        self._changed: set[str] = set()
        self._paths: list[str] | None = None
        self._known_by_name: dict[str, list[str]] | None = None
        self._known_by_included: dict[str, list[str]] | None = None

    def forget(self, key: str | None = None) -> None:
        """With a key, only that file's text has changed."""
        if key is None:
            self._includes.clear()
            self._paths = self._known_by_name = self._known_by_included = None
        elif key in self._includes:
            self._changed.add(key)

    def notice(self, path: str) -> None:
        """Of a file that is open, and may not be on the disk."""
        if path.startswith(os.path.join(self.root, "")):
            self._noticed[path] = None
            if self._paths is not None and path not in self._paths:
                self.forget()

    @property
    def paths(self) -> list[str]:
        if self._paths is None:
            found = files_in(self.root) if os.path.isdir(self.root) else ()
            self._paths = list(dict.fromkeys([*found, *filter(self._read, self._noticed)]))
        return self._paths

    @property
    def _by_name(self) -> dict[str, list[str]]:
        if self._known_by_name is None:
            found: dict[str, list[str]] = {}
            for path in self.paths:
                found.setdefault(os.path.basename(path).lower(), []).append(path)
            self._known_by_name = found
        return self._known_by_name

    def find(self, name: str, includer: str) -> str | None:
        """The one file whose path ends in the name or, of several, the one that is nearest."""
        steps = [
            each
            for each in name.lower().rpartition(":")[2].split("/")
            if each not in ("", ".", "..")
        ]
        own = os.path.abspath(includer).split(os.sep)[:-1]
        ranked = []
        for path in self._by_name.get(steps[-1], ()) if steps else ():
            parts = path.split(os.sep)
            if [each.lower() for each in parts[-len(steps) :]] == steps:
                ranked.append((common_start(parts, own), path))
        ranked.sort(reverse=True)
        is_unique = len(ranked) == 1 or (ranked and ranked[0][0] > ranked[1][0])
        return ranked[0][1] if is_unique else None

    def includers(self, header: str) -> list[str]:
        """The files that name it in an include. Only reading them shows that they mean this one."""
        while self._changed:
            path = self._changed.pop()
            if self._includes.pop(path, None) != self._included_names(path):
                self._known_by_included = None
        key = path_key(header)
        return [
            each
            for each in self._by_included.get(os.path.basename(key).lower(), ())
            if path_key(each) != key
        ]

    @property
    def _by_included(self) -> dict[str, list[str]]:
        if self._known_by_included is None:
            found: dict[str, list[str]] = {}
            for path in self.paths:
                if is_shader(path) or may_be_shader(path) or is_header_name(path):
                    for name in self._included_names(path_key(path)):
                        found.setdefault(name, []).append(path)
            self._known_by_included = found
        return self._known_by_included

    def _included_names(self, key: str) -> set[str]:
        if key not in self._includes:
            source = self._read(key)
            names = _INCLUDE.findall(source.text) if source else ()
            self._includes[key] = {re.split(r"[/\\:]", each)[-1].lower() for each in names}
        return self._includes[key]
