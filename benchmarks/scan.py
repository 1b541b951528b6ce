#!/usr/bin/env python3
"""Times apex beside `git log --numstat` and lizard on full clones, and prints a Markdown table."""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path
from statistics import geometric_mean

from measure import Cost, run, typical


def window_start(repository: Path) -> str:
    """Six months before HEAD, as git counts them."""
    head = subprocess.check_output(["git", "log", "-1", "--format=%ct"], cwd=repository, text=True).strip()
    at_head = os.environ | {"GIT_TEST_DATE_NOW": head}
    return subprocess.check_output(
        ["git", "rev-parse", "--since=6.months"], cwd=repository, env=at_head, text=True
    ).strip()


def scan(apex: Path, repository: Path, *flags: str, after_parent: bool = False) -> Cost:
    """Each scan has an empty cache and output folder, unless a scan of the commit before has filled them."""
    with tempfile.TemporaryDirectory() as scratch:
        command: list[str | Path] = [apex, "scan", repository, "--offline", "--out", f"{scratch}/out", *flags]
        if after_parent:
            run([*command, "--rev", "HEAD~1"], Path(scratch))
        return run(command, Path(scratch))


def measure(apex: Path, repository: Path, lizard: str | None, runs: int, home: Path) -> list[float]:
    log = ["git", "log", "--numstat", window_start(repository)]
    scan(apex, repository)
    by_git = typical(lambda: run(log, home, repository), runs)
    cold = typical(lambda: scan(apex, repository), runs)
    again = typical(lambda: scan(apex, repository, after_parent=True), runs)
    code = typical(lambda: scan(apex, repository, "--only", "source-code"), runs)
    row = [by_git.seconds, cold.seconds, again.seconds, code.seconds, cold.megabytes]
    row += [cold.seconds / by_git.seconds, again.seconds / cold.seconds]
    if lizard:
        # lizard exits with 1 when it has warnings.
        by_lizard = run([lizard, "."], home, repository, good=(0, 1))
        row += [by_lizard.seconds, by_lizard.seconds / code.seconds]
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("apex", type=Path)
    parser.add_argument("repositories", type=Path, nargs="+")
    parser.add_argument("--lizard", help="the lizard program; it is slow, so it runs once")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    titles = ["git log, s", "cold, s", "rescan, s", "source-code, s", "peak, MB", "cold ÷ git", "rescan ÷ cold"]
    titles += ["lizard, s", "lizard ÷ source-code"] if options.lizard else []

    def show(name: str, row: list[float]) -> None:
        cells = (f"{value:.0f}" if "MB" in title else f"{value:.2f}" for title, value in zip(titles, row, strict=True))
        print(f"| {name} | {' | '.join(cells)} |", flush=True)

    print(f"| Repository | {' | '.join(titles)} |\n|---|{'--:|' * len(titles)}")
    rows = []
    with tempfile.TemporaryDirectory() as home:
        for repository in options.repositories:
            rows.append(measure(options.apex.resolve(), repository, options.lizard, options.runs, Path(home)))
            show(repository.name, rows[-1])
    show("**Geometric mean**", [geometric_mean(column) for column in zip(*rows, strict=True)])


if __name__ == "__main__":
    main()
