#!/usr/bin/env python3
"""Times the hook before an edit and `apex check` beside a cold scan, and prints a Markdown table.

The change is one line added to the source file that the most recent commit touched. The file is put back afterwards.
"""

import argparse
import json
import subprocess
import tempfile
from pathlib import Path
from statistics import median

from measure import Cost, run, typical

CODE = {".cs", ".go", ".java", ".js", ".kt", ".php", ".py", ".rb", ".rs", ".ts", ".tsx"}
TITLES = ["cold scan, s", "hook, s", "first check, s", "check, s", "hook ÷ cold", "first check ÷ cold", "check ÷ cold"]


def last_edited(repository: Path) -> Path:
    names = subprocess.check_output(["git", "log", "-50", "--name-only", "--format="], cwd=repository, text=True)
    return next(file for name in names.splitlines() if (file := repository / name).suffix in CODE and file.is_file())


def measure(apex: Path, repository: Path, runs: int) -> list[float]:
    file = last_edited(repository)
    content = file.read_bytes()
    edit = {"hook_event_name": "PreToolUse", "tool_name": "Edit", "tool_input": {"file_path": str(file)}}
    rounds: list[list[Cost]] = []
    for _ in range(runs):
        with tempfile.TemporaryDirectory() as scratch:
            home = Path(scratch)
            cold = run([apex, "scan", "--offline", "--out", home / "out"], home, repository)
            hook = run([apex, "hook", "claude"], home, repository, stdin=json.dumps(edit).encode())
            try:
                file.write_bytes(content + b"\nadded = 1\n")
                rounds.append([cold, hook, *(run([apex, "check"], home, repository) for _ in range(2))])
            finally:
                file.write_bytes(content)
    seconds = [typical(iter(column).__next__, runs).seconds for column in zip(*rounds, strict=True)]
    return seconds + [own / seconds[0] for own in seconds[1:]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("apex", type=Path)
    parser.add_argument("repositories", type=Path, nargs="+")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()

    def show(name: str, row: list[float]) -> None:
        print(f"| {name} | {' | '.join(f'{value:.2f}' for value in row)} |", flush=True)

    print(f"| Repository | {' | '.join(TITLES)} |\n|---|{'--:|' * len(TITLES)}")
    rows = []
    for repository in options.repositories:
        rows.append(measure(options.apex.resolve(), repository.resolve(), options.runs))
        show(repository.name, rows[-1])
    show("**Median**", [median(column) for column in zip(*rows, strict=True)])


if __name__ == "__main__":
    main()
