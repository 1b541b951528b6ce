#!/usr/bin/env bash
# Checks the inputs, and names the folders and cache keys for the other steps.
# shellcheck source=action/common.sh
source "$GITHUB_ACTION_PATH/action/common.sh"

[[ $INPUT_NAME =~ ^[A-Za-z0-9][A-Za-z0-9._-]*$ ]] || fail "name may hold only letters, digits, dots, dashes and underscores."
[[ $INPUT_FAIL_ON =~ ^(low|medium|high|critical)?$ ]] || fail "fail-on must be low, medium, high or critical."
[[ $INPUT_SARIF =~ ^(true|false)$ ]] || fail "sarif must be true or false."
[[ $INPUT_ISSUE =~ ^(true|false)$ ]] || fail "issue must be true or false."

if [[ -n $INPUT_ROLLUP ]]; then
  mode=rollup
elif [[ $GITHUB_EVENT_NAME =~ ^(pull_request|pull_request_target|merge_group)$ ]]; then
  mode=change
else
  mode=branch
fi
output mode "$mode"
[[ $mode == rollup ]] || output sarif "$INPUT_SARIF"
[[ $mode != branch ]] || output issue "$INPUT_ISSUE"

work=$RUNNER_TEMP/apex/scans/$INPUT_NAME
rm -rf "$work"
mkdir -p "$work/cache"
output work "$work"
output bin "$RUNNER_TEMP/apex/bin"
# No name holds a colon, so one scan's prefix never matches another's key.
output cache-prefix "apex-cache:$INPUT_NAME:"
output cache-key "apex-cache:$INPUT_NAME:$GITHUB_RUN_ID-$GITHUB_RUN_ATTEMPT"

cd "$GITHUB_ACTION_PATH" || exit
sources=$(find Cargo.toml Cargo.lock build.rs src crates analyzers templates plugin -type f | LC_ALL=C sort | tr '\n' '\0' | xargs -0 cat | sha256)
output binary-key "apex-binary:$RUNNER_OS:$RUNNER_ARCH:${ImageOS:-}:$sources"

# A branch or a commit may be ahead of the release with its version number, so only a tag gets a release.
version=$(sed -n 's/^version = "\([^"]*\)".*/\1/p' Cargo.toml | head -n 1)
if [[ -n $ACTION_REF && "v$version." == "$ACTION_REF".* ]]; then
  output release "$GITHUB_SERVER_URL/$ACTION_REPOSITORY/releases/download/v$version"
fi
