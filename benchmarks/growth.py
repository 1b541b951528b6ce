#!/usr/bin/env python3
"""Measures how a cold scan's time and memory grow with ten times the files, commits, context files or logs."""

import argparse
import random
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from agent_logs import replicate
from measure import Cost, run, typical

Change = dict[str, str]
FILES_PER_PACKAGE = 20
SAMPLE_LOGS = Path(__file__).parent.parent / "fixtures/logs"


@dataclass(frozen=True)
class Size:
    files: int = 400
    commits: int = 200
    guides: int = 2
    log_bytes: int = 0


STEPS = {
    "files": (Size(files=4_000), Size(files=40_000)),
    "commits": (Size(commits=4_000), Size(commits=40_000)),
    "context files": (Size(guides=400), Size(guides=4_000)),
    "logs": (Size(log_bytes=10_000_000), Size(log_bytes=100_000_000)),
}


def source_path(number: int) -> str:
    """Every package has the same file names, as in a monorepo."""
    package, part = divmod(number, FILES_PER_PACKAGE)
    return f"packages/p{package}/src/part{part}.{'ts' if package % 2 else 'py'}"


def source(number: int, version: int) -> str:
    package, other = number // FILES_PER_PACKAGE, (number + 1) % FILES_PER_PACKAGE
    if package % 2:
        head = f"import {{ loadItem1 }} from './part{other}';\nimport {{ loadItem2 }} from '@/src/part0';\n"
        body = "export function loadItem{0}(a) {{\n  if (a > {1}) {{\n    return a;\n  }}\n}}\n"
    else:
        head = f"import json\nfrom src.part{other} import load_item1\n"
        body = "def load_item{0}(a):\n    if a > {1}:\n        return a\n\n"
    return f"{head}{''.join(body.format(index, number + version * (index == 0)) for index in range(30))}"


def guide(number: int, size: Size) -> tuple[str, str]:
    steps = f"Read `{source_path(number % size.files)}` and `old/gone{number}.py`, call `loadItem{number}`.\n"
    steps += f"Use pnpm for packages. Run `make check{number % 7}`, then `pnpm test`.\n" * 5
    if number % 2:
        header = f"---\nname: task{number}\ndescription: Handles topic{number} and area{number // 3}\n---\n"
        return f".claude/skills/task{number}/SKILL.md", header + steps
    return f"areas/a{number}/AGENTS.md" if number else "AGENTS.md", f"# Area {number}\n\n{steps}"


def changes(size: Size) -> Iterator[tuple[str, Change]]:
    first = {source_path(number): source(number, 0) for number in range(size.files)}
    for package in range(size.files // FILES_PER_PACKAGE):
        first[f"packages/p{package}/package.json"] = f'{{"name": "p{package}", "scripts": {{"test": "vitest"}}}}'
        first[f"packages/p{package}/tests/part.test.ts"] = "import { loadItem1 } from '../src/part1';\n"
    first |= dict(guide(number, size) for number in range(size.guides))
    first |= {f"old/gone{number}.py": "" for number in range(size.guides)}
    first["Makefile"] = "check0 check1 check2:\n\tpytest\n"
    first[".github/workflows/ci.yml"] = "on: push\njobs:\n  a:\n    steps:\n      - run: pnpm -r test\n"
    yield "Start", first
    chance = random.Random(1)
    for version in range(1, size.commits):
        touched = (int(chance.paretovariate(0.4)) % size.files for _ in range(3))
        subject = chance.choice(["Fix a crash", "Add a field", "Tidy up", "fix lint", "Move a to b", "Revert a change"])
        yield subject, {source_path(number): source(number, version) for number in touched}


def build(size: Size, folder: Path) -> None:
    """All commits fall within the window, and the last one removes `old/`."""
    stream = []
    for number, (subject, files) in enumerate([*changes(size), ("Remove what is old", {})]):
        time = 1_735_689_600 + number * 10_000_000 // size.commits
        stream.append(f"commit refs/heads/main\ncommitter d{number % 9} <d{number % 9}@example.com> {time} +0000\n")
        stream.append(f"data {len(subject)}\n{subject}\n")
        stream += [f"M 644 inline {path}\ndata {len(text)}\n{text}\n" for path, text in files.items()] or ["D old\n"]
    subprocess.run(["git", "init", "-q", "-b", "main", folder], check=True)
    subprocess.run(["git", "fast-import", "--quiet"], cwd=folder, input="".join(stream).encode(), check=True)
    subprocess.run(["git", "reset", "-q", "--hard"], cwd=folder, check=True)


def cost(apex: Path, size: Size) -> Cost:
    with tempfile.TemporaryDirectory() as scratch:
        home, shop, logs = Path(scratch), Path(scratch, "shop"), Path(scratch, "logs")
        build(size, shop)
        command: list[str | Path] = [apex, "scan", shop, "--offline", "--no-cache"]
        if size.log_bytes:
            logs.mkdir()
            replicate(SAMPLE_LOGS, logs, size.log_bytes, is_one_file=False)
            command += ["--logs", logs]
        return typical(lambda: run(command, home), runs=3)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("apex", type=Path)
    parser.add_argument("steps", nargs="*", default=list(STEPS))
    options = parser.parse_args()
    print("| Ten times the | Seconds | Times | Peak, MB | Times |\n|---|--:|--:|--:|--:|")
    for name in options.steps:
        small, large = (cost(options.apex.resolve(), size) for size in STEPS[name])
        time = f"{small.seconds:.2f} to {large.seconds:.2f} | {large.seconds / small.seconds:.1f}"
        memory = f"{small.megabytes:.0f} to {large.megabytes:.0f} | {large.megabytes / small.megabytes:.1f}"
        print(f"| {name} | {time} | {memory} |", flush=True)


if __name__ == "__main__":
    main()
