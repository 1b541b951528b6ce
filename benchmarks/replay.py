#!/usr/bin/env python3
"""Runs `apex check` on each of the last commits of some clones, and prints what it reports."""

import argparse
import json
import os
import subprocess
import tempfile
from pathlib import Path


def replay(apex: Path, repository: Path, number: int, home: str) -> tuple[int, int]:
    """The commits that were checked, and those with a finding. A merge counts with all that it brought."""
    log = ["git", "log", "--first-parent", f"-{number}", "--format=%h %s"]
    commits = subprocess.check_output(log, cwd=repository, text=True).splitlines()
    reported = 0
    for commit in reversed(commits):
        command: list[str | Path] = [apex, "check", repository, "--rev", commit.split()[0], "--format", "json"]
        findings = json.loads(subprocess.check_output(command, env={"HOME": home, "PATH": os.environ["PATH"]}))[
            "findings"
        ]
        reported += bool(findings)
        for finding in findings:
            print(f"{repository.name} {commit}\n  [{finding['rule']}] {finding['title']}", flush=True)
            for evidence in finding["evidence"]:
                print(f"    {evidence['location']}: {evidence['detail']} | {evidence.get('snippet', '')}")
    return len(commits), reported


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("apex", type=Path)
    parser.add_argument("repositories", type=Path, nargs="+")
    parser.add_argument("--commits", type=int, default=100)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        for repository in options.repositories:
            checked, reported = replay(options.apex.resolve(), repository, options.commits, home)
            print(f"{repository.name}: findings on {reported} of {checked} commits", flush=True)


if __name__ == "__main__":
    main()
