#!/usr/bin/env bash
# Keeps one issue equal to the job summary. Editing it notifies nobody.
# shellcheck source=action/common.sh
source "$GITHUB_ACTION_PATH/action/common.sh"

export MARKER="<!-- apex: $INPUT_NAME -->"
export RUN_URL=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID
refused="The tracking issue could not be read or written. The job needs the permission issues: write."

# Anybody can copy the marker, but only a workflow can be the author.
existing=null
for page in {1..20}; do
  issues=$(api "issues?creator=github-actions%5Bbot%5D&state=all&per_page=100&page=$page") || fail "$refused"
  existing=$(jq -c 'map(select(.pull_request == null and (.body // "" | startswith(env.MARKER)))) | first' <<<"$issues")
  [[ $existing == null && $(jq length <<<"$issues") == 100 ]] || break
done

# An issue that somebody closed stays closed until something is new.
jq --rawfile summary "$WORK/out/summary.md" --argjson existing "$existing" '
  select($existing != null or .summary.total_findings > 0)
  | {body: "\(env.MARKER)\n\($summary)\n[The full report](\(env.RUN_URL)) is an artifact of the last run.\n"}
    + if $existing == null then {title: "What holds coding agents back (\(env.INPUT_NAME))"}
      elif .summary.total_findings == 0 and (.baseline.unchecked | length) == 0 then {state: "closed"}
      elif (.baseline.new | length) > 0 then {state: "open"}
      else {} end' "$WORK/out/findings.json" >"$WORK/issue.json"

[[ -s $WORK/issue.json ]] || exit 0
request=(--header 'Content-Type: application/json' --data-binary "@$WORK/issue.json" --output /dev/null)
if [[ $existing == null ]]; then
  api issues "${request[@]}" || fail "$refused"
else
  api "issues/$(jq '.number | numbers' <<<"$existing")" --request PATCH "${request[@]}" || fail "$refused"
fi
