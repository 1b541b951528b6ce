#!/usr/bin/env bash
# Fetches the findings of this branch's previous run as the baseline.
# They come from its artifact, since GitHub drops a cache that has not been used for a week.
# shellcheck source=action/common.sh
source "$GITHUB_ACTION_PATH/action/common.sh"

if ! artifacts=$(api "actions/artifacts?name=$INPUT_NAME&per_page=100"); then
  warn "Earlier runs could not be listed, so nothing is compared. The job needs the permission actions: read."
  exit 0
fi

# A fork can give its branch the same name, and a second attempt must not compare with the first.
id=$(jq -r '
  [.artifacts[]
   | select((.expired | not)
       and .workflow_run.head_branch == env.GITHUB_REF_NAME
       and .workflow_run.head_repository_id == .workflow_run.repository_id
       and (.workflow_run.id | tostring) != env.GITHUB_RUN_ID)
   | .id | numbers]
  | max // empty' <<<"$artifacts") || id=

if [[ -z $id ]]; then
  echo "There is no earlier run to compare with."
elif api "actions/artifacts/$id/zip" --output "$WORK/previous.zip" &&
  unzip -p "$WORK/previous.zip" findings.json >"$WORK/previous.json"; then
  mv "$WORK/previous.json" "$WORK/baseline.json"
  # The trend goes on from the records that each artifact hands to the next.
  mkdir -p "$WORK/scan/history"
  unzip -q -j -o "$WORK/previous.zip" 'history/*.json' -d "$WORK/scan/history" 2>/dev/null || echo "The earlier run has no history."
else
  warn "The previous run's report could not be fetched, so nothing is compared."
fi
