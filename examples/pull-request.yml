# Fails a pull request that adds a finding of high impact. Copy it to .github/workflows/.
name: apex gate

on: pull_request

permissions: {}

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: your-org/apex@v0.1.0
        with:
          name: apex-gate
          fail-on: high
