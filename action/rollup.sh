#!/usr/bin/env bash
# Joins the reports that other jobs made.
# shellcheck source=action/common.sh
source "$GITHUB_ACTION_PATH/action/common.sh"

"$BIN/apex" rollup --out "$WORK/out" --format markdown -- "$INPUT_ROLLUP" >>"$GITHUB_STEP_SUMMARY"
output report "$WORK/out/rollup.html"
