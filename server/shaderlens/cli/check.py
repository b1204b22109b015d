"""`shaderlens check`."""

from __future__ import annotations

import os
import sys
import time
from argparse import Namespace
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from shaderlens.cli import report
from shaderlens.cli.main import CLEAN, ERRORS, complain, project_of
from shaderlens.cli.process import prepare_process
from shaderlens.cli.progress import Progress
from shaderlens.diagnostics.diagnostic import Diagnostic, has_errors
from shaderlens.project.inferred import reasons_of
from shaderlens.project.plans import Reason
from shaderlens.project.project import Project
from shaderlens.project.shader import Shader, identity, may_be_included
from shaderlens.project.workspace import files_in
from shaderlens.source.files import is_inside, path_key, read_source, stamp_of

_FILES_FOR_A_PROCESS = 12
"""With fewer, starting a process costs more than it saves."""
_WATCH_INTERVAL = 0.3
_recent: deque[Shader] = deque(maxlen=4)
"""Holding them keeps their analyses, and the next header often has the same includer."""


class _Outcome(NamedTuple):
    path: str
    diagnostics: list[Diagnostic]
    read: set[str]
    reasons: list[list[Reason]]
    error: OSError | None = None


def run(arguments: Namespace) -> int:
    while True:
        project = project_of(arguments, [each for each in arguments.paths if os.path.isdir(each)])
        status, depended_on = _check_once(project, arguments)
        if not arguments.watch:
            return status
        sys.stdout.flush()
        _wait_for_change(project, arguments.paths, depended_on)


def _check_once(project: Project, arguments: Namespace) -> tuple[int, set[str]]:
    paths, status = _shaders(project, arguments.paths), CLEAN
    for given in arguments.paths:
        if os.path.isdir(given) and not any(is_inside(each, given) for each in paths):
            status = complain(f"{given}: no shader in this folder")
    outcomes = _outcomes(project, paths, arguments.verbose)
    configs = dict.fromkeys(config for path in paths for config in project.configs_for(path))
    found = [each for config in configs for each in config.diagnostics]
    for outcome in outcomes:
        status = complain(outcome.error) if outcome.error else status
        found += outcome.diagnostics
        for reasons in outcome.reasons:
            print(
                report.inference(outcome.path, reasons),
                file=sys.stdout if arguments.format == "text" else sys.stderr,
            )
    diagnostics = list({identity(each): each for each in reversed(found)}.values())[::-1]
    if arguments.format == "text":
        report.write(diagnostics, sys.stdout)
        print(report.summary(diagnostics, len(paths)))
    else:
        from shaderlens.cli.formats import FORMATS

        print(FORMATS[arguments.format](diagnostics))
    return status or (ERRORS if has_errors(diagnostics) else CLEAN), set().union(
        *(each.read for each in outcomes)
    )


def _shaders(project: Project, given: list[str]) -> list[str]:
    found = (
        each
        for path in given
        for each in (project.shaders_among(files_in(path)) if os.path.isdir(path) else [path])
    )
    return list({path_key(each): os.path.normpath(each) for each in found}.values())


def _outcomes(project: Project, paths: list[str], is_verbose: bool) -> list[_Outcome]:
    """A header that a shader includes is checked there, in its context, and not again."""
    headers = {each for each in paths if len(paths) > 1 and _is_included(project, each)}
    check = partial(_check, project, is_verbose)
    with Progress(len(paths)) as progress:
        outcomes = list(
            progress.counted(_mapped(check, [each for each in paths if each not in headers]))
        )
        read = set().union(*(each.read for each in outcomes))
        left = [
            each for each in paths if each in headers and (is_verbose or path_key(each) not in read)
        ]
        return outcomes + list(progress.counted(_mapped(check, left)))


def _is_included(project: Project, path: str) -> bool:
    source = project.read(path)
    return bool(source and may_be_included(source) and project.workspace_of(path).includers(path))


def _check(project: Project, is_verbose: bool, path: str) -> _Outcome:
    try:
        source = read_source(path)
    except OSError as error:
        return _Outcome(path, [], set(), [], error)
    shader = Shader(project, path)
    result = shader.analyze(source)
    _recent.append(shader)
    return _Outcome(
        path,
        result.diagnostics,
        shader.consulted,
        [reasons_of(each) for each in result.views if is_verbose],
    )


def _mapped(check: Callable[[str], _Outcome], paths: list[str]) -> Iterator[_Outcome]:
    workers = min(os.cpu_count() or 1, len(paths) // _FILES_FOR_A_PROCESS)
    if workers < 2:
        yield from map(check, paths)
        return
    from multiprocessing import Pool

    yield check(paths[0])  # Where workers are forked, they start with what this has loaded.
    with Pool(workers, _start_worker, (check,)) as pool:
        yield from pool.imap(_work, paths[1:], chunksize=4)


_worker_check: list[Callable[[str], _Outcome]] = []


def _start_worker(check: Callable[[str], _Outcome]) -> None:
    import signal

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    prepare_process()
    _worker_check.append(check)


def _work(path: str) -> _Outcome:
    return _worker_check[0](path)


def _wait_for_change(project: Project, given: list[str], depended_on: set[str]) -> None:
    def state() -> list[object]:
        project.forget()
        paths = _shaders(project, given)
        configs = (each.source.path for path in paths for each in project.configs_for(path))
        return [(each, stamp_of(each)) for each in sorted({*paths, *depended_on, *configs})]

    before = state()
    print("Watching for changes.", file=sys.stderr, flush=True)
    while state() == before:
        time.sleep(_WATCH_INTERVAL)
