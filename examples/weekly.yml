# Scans once a week, and keeps one issue up to date. Copy it to .github/workflows/.
name: apex

on:
  schedule:
    - cron: "23 6 * * 1" # GitHub delays and drops runs on the full hour.
  workflow_dispatch:

permissions: {}

concurrency: apex

jobs:
  scan:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
      pull-requests: read # Reviews and comments.
      actions: read # CI runs, their logs, and the previous report.
      issues: write # Only for `issue: true`.
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: your-org/apex@v0.1.0
        with:
          issue: true
