#!/usr/bin/env python3
"""Scans checkouts with two builds of apex, and prints which findings came, went or changed."""

import argparse
import json
import tempfile
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from statistics import geometric_mean, median
from typing import Any

from measure import run

Finding = dict[str, Any]


def scan(apex: Path, checkout: Path, now: str) -> tuple[dict[str, Finding], float]:
    """The findings by fingerprint, and the seconds that a cold scan took."""
    with tempfile.TemporaryDirectory() as scratch:
        out = Path(scratch) / "out"
        cost = run([apex, "scan", checkout, "--offline", "--now", now, "--out", out], Path(scratch))
        findings = json.loads((out / "findings.json").read_text(encoding="utf-8"))["findings"]
    return {finding["fingerprint"]: finding for finding in findings}, cost.seconds


def aspects(finding: Finding) -> dict[str, set[str]]:
    """What a reader would notice."""
    return {
        "title": {finding["title"]},
        "action": {finding["action"]["title"]},
        "impact": {str(finding["impact"]["score"])},
        "keys": set(finding["keys"]),
        "places": {evidence["location"] for evidence in finding["evidence"]},
    }


def differences(old: Finding, new: Finding) -> list[str]:
    before, after = aspects(old), aspects(new)
    return [
        f"    {name} {sign} {', '.join(sorted(only))}"
        for name in before
        for sign, only in (("-", before[name] - after[name]), ("+", after[name] - before[name]))
        if only
    ]


def headline(sign: str, finding: Finding, others: dict[str, Finding]) -> str:
    """A finding whose keys the other build reports too was only regrouped."""
    known = {key for other in others.values() for key in other["keys"]}
    note = "  (regrouped)" if sign != "~" and known.issuperset(finding["keys"]) else ""
    return f"  {sign} {finding['rule']}: {finding['title']}{note}"


def compare(old: dict[str, Finding], new: dict[str, Finding], tally: Counter[str]) -> list[str]:
    lines = [headline("-", old[went], new) for went in old if went not in new]
    tally["went"] += len(lines)
    for fingerprint, finding in new.items():
        if fingerprint not in old:
            tally["came"] += 1
            lines.append(headline("+", finding, old))
        elif changes := differences(old[fingerprint], finding):
            tally["changed"] += 1
            lines += [headline("~", finding, old), *changes]
        else:
            tally["stayed"] += 1
    return lines


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("old", type=Path, help="the earlier build")
    parser.add_argument("new", type=Path, help="the later build")
    parser.add_argument("checkouts", type=Path, nargs="+")
    parser.add_argument("--runs", type=int, default=1, help="with more than one, also compare the times of cold scans")
    arguments = parser.parse_args()
    now, builds = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ"), (arguments.old.resolve(), arguments.new.resolve())

    tally: Counter[str] = Counter()
    ratios = []
    for checkout in arguments.checkouts:
        # The builds take turns, so that a busy machine slows both alike.
        olds, news = zip(*([scan(apex, checkout, now) for apex in builds] for _ in range(arguments.runs)), strict=True)
        before, after = (median(seconds for _, seconds in scans) for scans in (olds, news))
        ratios.append(after / before)
        times = f": {before:.2f} s, then {after:.2f} s" if arguments.runs > 1 else ""
        print(f"{checkout.name}{times}", *compare(olds[0][0], news[0][0], tally), sep="\n", flush=True)
    print(", ".join(f"{tally[state]} {state}" for state in ("came", "went", "changed", "stayed")))
    if arguments.runs > 1:
        print(f"A cold scan takes {geometric_mean(ratios):.2f} of the earlier build's time, by the geometric mean")


if __name__ == "__main__":
    main()
