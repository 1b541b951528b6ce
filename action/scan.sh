#!/usr/bin/env bash
# Scans, compares, and writes the job summary, the SARIF file and the outputs.
# shellcheck source=action/common.sh
source "$GITHUB_ACTION_PATH/action/common.sh"

scan=$WORK/scan
out=$WORK/out
baseline=$WORK/baseline.json
export XDG_CACHE_HOME=$WORK/cache

# The agent logs and settings in a self-hosted runner's home folder are nobody's contribution.
apex() { HOME=$WORK/home "$BIN/apex" "$@"; }

# actions/checkout leaves Git LFS files as pointers and keeps no credentials, so the base gets pointers too.
in_checkout() { GIT_LFS_SKIP_SMUDGE=1 git -C "$INPUT_PATH" -c core.hooksPath=/dev/null "$@"; }

# Both scans of a change get one clock.
flags=(--now "$(date -u +%Y-%m-%dT%H:%M:%SZ)")
[[ -z $INPUT_SINCE ]] || flags+=("--since=$INPUT_SINCE")
while read -r path; do
  [[ -z $path ]] || flags+=("--include=$path")
done <<<"${INPUT_INCLUDE//$'\r'/}"

# A change is compared with what it would be merged into, so it answers for nothing but itself.
scan_base() {
  local twin
  if [[ $(in_checkout rev-parse HEAD) == "$GITHUB_SHA" ]] && in_checkout rev-parse --quiet --verify 'HEAD^2' >/dev/null; then
    base=$(in_checkout rev-parse 'HEAD^1')
  else
    base=$(in_checkout merge-base HEAD "$(jq -r '.pull_request.base.sha // .merge_group.base_sha' "$GITHUB_EVENT_PATH")") ||
      fail "The base of this change is not in the checkout. Give actions/checkout fetch-depth: 0."
  fi
  # The window of history ends at HEAD's date, so the base gets the same date.
  twin=$(GIT_COMMITTER_DATE=$(in_checkout log -1 --format=%cI) in_checkout -c user.name=apex -c user.email=apex@invalid \
    commit-tree --no-gpg-sign -p "$base" -m Base "$base^{tree}")
  in_checkout worktree add --quiet --detach "$WORK/base" "$twin"
  trap 'in_checkout worktree remove --force "$WORK/base"' EXIT
  if apex scan "${flags[@]}" --out "$WORK/base-out" --format json \
    "$WORK/base/$(in_checkout rev-parse --show-prefix)" >"$WORK/base.json"; then
    mv "$WORK/base.json" "$baseline"
  else
    warn "The base of this change could not be scanned, so every finding counts as new."
  fi
}

if [[ $(in_checkout rev-parse --is-shallow-repository 2>/dev/null) == true ]]; then
  warn "The checkout is shallow, so most history is missing. Give actions/checkout fetch-depth: 0."
fi
if [[ $MODE == change ]]; then
  # What reviewers and CI said elsewhere is not this change's doing.
  flags+=(--offline)
  scan_base
elif [[ -f $baseline ]] && ! apex diff "$baseline" "$baseline" >/dev/null; then
  warn "The previous run's report is not one that this apex can read, so nothing is compared."
  rm "$baseline"
fi
[[ ! -f $baseline ]] || flags+=(--baseline "$baseline")
gate=(--format github)
[[ -z $INPUT_FAIL_ON ]] || gate+=(--fail-on "$INPUT_FAIL_ON")

annotate() {
  local status=0
  apex "$@" "${gate[@]}" -- "$INPUT_PATH" >>"$WORK/annotations" || status=$?
  ((status <= 1)) || fail "apex $1 could not run. The reason is in the log above."
  ((status == 0)) || output failed true
}

: >"$WORK/annotations"
: >"$WORK/check.md"
if [[ $MODE == change ]]; then
  # The commit, since earlier steps may have built things in the work tree.
  check=(check --base "$base" --rev HEAD)
  [[ -z $INPUT_SINCE ]] || check+=("--since=$INPUT_SINCE")
  annotate "${check[@]}"
  { apex "${check[@]}" --format markdown -- "$INPUT_PATH" && echo; } >"$WORK/check.md"
fi
annotate scan "${flags[@]}" --out "$scan"
# Both find a line that the change made false.
awk -F ',title=' '/^apex check: / { past = 1 } !past { seen[$1] = 1 } !past || !/^::[a-z]+ file=.*,line=/ || !($1 in seen)' "$WORK/annotations"

# The analyzers' own reports are not uploaded: those of agent logs hold more than the findings cite.
mkdir -p "$out"
cp -R "$scan/findings.json" "$scan/report.html" "$scan/snapshot.json" "$scan/history" "$out"
apex merge "$scan" --format sarif >"$out/apex.sarif"
{ cat "$WORK/check.md" && apex merge "$scan" --format markdown; } >"$out/summary.md"
cat "$out/summary.md" >>"$GITHUB_STEP_SUMMARY"

output report "$out/report.html"
jq -r '
  "level=\(.overall_score.level)",
  "findings=\(.summary.total_findings)",
  (.summary.by_severity | to_entries[] | "\(.key)=\(.value)"),
  (.baseline // empty | "new=\(.new | length)", "fixed=\(.fixed | length)")' "$out/findings.json" >>"$GITHUB_OUTPUT"
