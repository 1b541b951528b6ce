"""Runs a command with a scratch home folder, and measures it. It needs Linux and GNU time."""

import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def run(
    command: Sequence[str | Path],
    home: Path,
    folder: Path | None = None,
    good: Sequence[int] = (0,),
    stdin: bytes = b"",
) -> Cost:
    environment = {"HOME": str(home), "PATH": os.environ["PATH"]}
    # A child of this process would count this one's memory as its own.
    with tempfile.NamedTemporaryFile("r") as usage:
        timed = ["/usr/bin/time", "--quiet", "--format=%U %S %M", f"--output={usage.name}", *command]
        started = time.perf_counter()
        done = subprocess.run(
            timed, cwd=folder, env=environment, input=stdin, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
        )
        seconds = time.perf_counter() - started
        if done.returncode not in good:
            raise SystemExit(f"{command} ended with {done.returncode}: {done.stderr.decode()}")
        user, system, kibibytes = map(float, usage.read().split())
    return Cost(seconds, user + system, kibibytes * 1024 / 1e6)


def typical(measure: Callable[[], Cost], runs: int) -> Cost:
    """The median times and the highest peak of memory."""
    seconds, cpu_seconds, megabytes = zip(*(measure() for _ in range(runs)), strict=True)
    return Cost(median(seconds), median(cpu_seconds), max(megabytes))
