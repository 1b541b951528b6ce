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
import sys
import tempfile
from pathlib import Path

from measure import Cost, run, typical

IDS = re.compile(rb'("(?:uuid|sessionId|call_id|tool_use_id|turn_id|id)": ?")')
CORES = 2
RUNS = 3
# jq is slow enough that a part of the logs gives its rate.
PEER_BYTES = 300_000_000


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


def show(name: str, size: int, cost: Cost) -> None:
    megabytes = size / 1e6
    rate, cpu_rate, peak = megabytes / cost.seconds, megabytes / cost.cpu_seconds, cost.megabytes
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
        cost = typical(lambda: run(scan, home), RUNS)
        scope = json.loads((out / "reports/agent-logs/local.json").read_text())["scope"]
        if scope["skipped"]:
            sys.exit(f"not every log was read: {scope['gaps']}")
        metrics = scope["metrics"]
        show(f"apex ({metrics['sessions_parsed']} sessions)", metrics["bytes_read"], cost)

        if arguments.one_file:
            return
        files = sorted(logs.iterdir())
        part = files[: max(1, int(len(files) * PEER_BYTES / metrics["bytes_read"]))]
        peer = run(["jq", "--raw-input", "fromjson? | empty", *map(str, part)], home)
        show("jq (one core, parsing only)", sum(file.stat().st_size for file in part), peer)


if __name__ == "__main__":
    main()
