#!/usr/bin/env python3
"""Measures how fast apex reads agent logs, and its peak memory, beside jq parsing the same bytes.

The sample's JSONL logs are copied under new session and event ids until they reach the wanted size, so that no copy
is dropped as a replay. The files are fresh in the page cache: this measures apex, not the disk. Linux only.
"""

import argparse
import itertools
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

IDS = re.compile(rb'("(?:uuid|sessionId|call_id|turn_id|id)": ?")')
CORES = 2
RUNS = 3
# jq is slow enough that a part of the logs gives its rate.
PEER_BYTES = 300_000_000


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_megabytes: float


def replicate(sample: Path, logs: Path, wanted: int, is_one_file: bool) -> None:
    originals = [file for file in sorted(sample.rglob("*.jsonl")) if file.stat().st_size]
    if not originals:
        sys.exit(f"{sample} holds no .jsonl logs")
    written = 0
    for number, original in enumerate(itertools.cycle(originals)):
        content = IDS.sub(rb"\g<1>%d-" % (number // len(originals)), original.read_bytes())
        with (logs / f"{0 if is_one_file else number:06}.jsonl").open("ab") as copy:
            written += copy.write(content.rstrip(b"\n") + b"\n")
        if written >= wanted:
            return


def measure(command: list[str], home: Path) -> Cost:
    start = time.perf_counter()
    child = subprocess.Popen(command, env={"HOME": str(home), "PATH": os.environ["PATH"]}, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        sys.exit(f"{command[0]} failed")
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)


def show(name: str, size: int, costs: list[Cost]) -> None:
    megabytes = size / 1e6
    rate = megabytes / statistics.median(cost.seconds for cost in costs)
    cpu_rate = megabytes / statistics.median(cost.cpu_seconds for cost in costs)
    peak = max(cost.peak_megabytes for cost in costs)
    print(f"{name}: {megabytes:.0f} MB at {rate:.0f} MB/s, {cpu_rate:.0f} MB per CPU second, peak {peak:.0f} MB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("apex", type=Path, help="a release build")
    parser.add_argument("repository", type=Path, help="the repository that the sample's sessions worked in")
    parser.add_argument("sample", type=Path, help="a folder of JSONL logs")
    parser.add_argument("--gigabytes", type=float, default=5)
    parser.add_argument("--one-file", action="store_true", help="put all the copies in a single log, and skip jq")
    arguments = parser.parse_args()
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])

    with tempfile.TemporaryDirectory() as scratch:
        home, logs, out = Path(scratch), Path(scratch, "logs"), Path(scratch, "out")
        logs.mkdir()
        replicate(arguments.sample, logs, int(arguments.gigabytes * 1e9), arguments.one_file)
        scan = [str(arguments.apex.resolve()), "scan", str(arguments.repository), "--only", "agent-logs"]
        scan += ["--since", "2000-01-01", "--logs", str(logs), "--out", str(out)]
        costs = [measure(scan, home) for _ in range(RUNS)]
        scope = json.loads((out / "reports/agent-logs/local.json").read_text())["scope"]
        if scope["skipped"]:
            sys.exit(f"not every log was read: {scope['gaps']}")
        metrics = scope["metrics"]
        show(f"apex ({metrics['sessions_parsed']} sessions)", metrics["bytes_read"], costs)

        if arguments.one_file:
            return
        files = sorted(logs.iterdir())
        part = files[: max(1, int(len(files) * PEER_BYTES / metrics["bytes_read"]))]
        peer = measure(["jq", "--raw-input", "fromjson? | empty", *map(str, part)], home)
        show("jq (one core, parsing only)", sum(file.stat().st_size for file in part), [peer])


if __name__ == "__main__":
    main()
