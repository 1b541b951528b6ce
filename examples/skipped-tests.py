#!/usr/bin/env python3
"""An external analyzer for apex: reports Python tests that are switched off without a reason.

apex scan . --analyzer examples/skipped-tests.py
"""

import json
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

SKIP = re.compile(r"^\s*@pytest\.mark\.skip\s*(\(\s*\))?\s*\n\s*(?:async )?def (\w+)", re.MULTILINE)
FOREIGN = {".git", ".venv", "node_modules"}


def test_files(top: Path) -> Iterator[Path]:
    """Links are not followed, since the repository is not trusted."""
    for folder, folders, names in os.walk(top):
        folders[:] = sorted(set(folders) - FOREIGN)
        files = (Path(folder, name) for name in sorted(names) if re.fullmatch(r"test_.*\.py", name))
        yield from (file for file in files if file.is_file() and not file.is_symlink())


def insight(path: str, line: int, test: str) -> dict[str, Any]:
    return {
        "rule": "unexplained-skip",
        "subcategory": "TCG-1",
        "key": f"test:{path}::{test}",
        "title": f"`{test}` is switched off, and nothing says why",
        "description": "An agent takes a green run for proof, and cannot tell whether this test should pass.",
        "evidence": [
            {
                "type": "code_snippet",
                "location": f"{path}:{line}",
                "detail": "The mark has no `reason`",
                "snippet": "@pytest.mark.skip",
            }
        ],
        "impact": {"score": 4, "reasoning": "What it covers can break unseen."},
        "effort": {"score": 1, "reasoning": "One line."},
        "confidence": "high",
        "action": {"type": "add_tests", "title": "Turn it back on, or give a reason", "description": f"Edit `{path}`."},
    }


def main() -> None:
    snapshot = json.load(sys.stdin)
    print(f"scan {snapshot['runId']}", file=sys.stderr)
    root = Path(os.environ["APEX_SCAN_ROOT"])
    files = list(test_files(root / os.environ["APEX_SCAN_FOLDER"]))
    insights = []
    for file in files:
        text = file.read_text(encoding="utf-8", errors="replace")
        for found in SKIP.finditer(text):
            line = text.count("\n", 0, text.index("@", found.start())) + 1
            insights.append(insight(file.relative_to(root).as_posix(), line, found[2]))
    report = {
        "schema_version": 1,
        "metadata": {"data_source": "source_code"},
        "scope": {"metrics": {"test_files": len(files)}},
        "insights": insights,
    }
    json.dump(report, sys.stdout)


if __name__ == "__main__":
    main()
