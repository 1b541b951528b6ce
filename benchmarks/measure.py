"""Runs a command with a scratch home folder, and measures it."""

import os
import subprocess
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import median


@dataclass
class Cost:
    seconds: float
    megabytes: float


def run(command: Sequence[str | Path], home: Path, folder: Path | None = None, good: Sequence[int] = (0,)) -> Cost:
    environment = {"HOME": str(home), "PATH": os.environ["PATH"]}
    started = time.perf_counter()
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(command, cwd=folder, env=environment, stdout=quiet, stderr=quiet)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - started
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in good:
        raise SystemExit(f"{command} ended with {process.returncode}")
    return Cost(seconds, usage.ru_maxrss / 1024)


def typical(measure: Callable[[], Cost], runs: int) -> Cost:
    """The median time and the highest peak of memory."""
    costs = [measure() for _ in range(runs)]
    return Cost(median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs))
