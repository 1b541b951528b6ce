# Scans several repositories, and joins the results into one page. Run it from a private repository.
# APEX_TOKEN is a fine-grained token that can read their contents, pull requests and actions.
name: apex across the organisation

on:
  schedule:
    - cron: "41 5 * * 1"
  workflow_dispatch:

permissions: {}

jobs:
  scan:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      actions: read # The previous reports.
    strategy:
      fail-fast: false
      max-parallel: 4 # They share one token, and so one rate limit.
      matrix:
        repository: [shop, billing, website]
    steps:
      - uses: actions/checkout@v7
        with:
          repository: ${{ github.repository_owner }}/${{ matrix.repository }}
          token: ${{ secrets.APEX_TOKEN }}
          fetch-depth: 0
          persist-credentials: false
      - uses: your-org/apex@v0.1.0
        with:
          name: scan-${{ matrix.repository }}
          token: ${{ secrets.APEX_TOKEN }}

  rollup:
    needs: scan
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/download-artifact@v8
        with:
          pattern: scan-*
          path: scans
      - uses: your-org/apex@v0.1.0
        with:
          name: rollup
          rollup: scans
