# shellcheck shell=bash
# What the Action's scripts share.

set -euo pipefail

# Messages are the scripts' own words. No input or reply is ever part of one.
warn() { echo "::warning title=apex::$1"; }

fail() {
  echo "::error title=apex::$1"
  exit 1
}

output() { echo "$1=$2" >>"$GITHUB_OUTPUT"; }

sha256() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1
}

# -q keeps curl from reading a settings file.
fetch() { curl -q --fail --silent --show-error --location --max-time 120 "$@"; }

# api PATH [CURL_OPTION...]: asks about the workflow's own repository.
# The token stays off the command line, and curl drops it when a redirect leaves the host.
api() {
  local path=$1
  shift
  printf 'Authorization: Bearer %s\n' "$WORKFLOW_TOKEN" |
    fetch --header @- --header 'Accept: application/vnd.github+json' "$@" "$GITHUB_API_URL/repos/$GITHUB_REPOSITORY/$path"
}
