#!/usr/bin/env bash
# Puts apex into $BIN: the release's binary if its checksum holds, else one built from the Action's own source.
# shellcheck source=action/common.sh
source "$GITHUB_ACTION_PATH/action/common.sh"

scratch=$(mktemp -d "$RUNNER_TEMP/apex-install.XXXXXX")
trap 'rm -rf "$scratch"' EXIT
mkdir -p "$BIN"

download() {
  local target archive expected
  case $RUNNER_OS-$RUNNER_ARCH in
    Linux-X64) target=x86_64-unknown-linux-gnu ;;
    Linux-ARM64) target=aarch64-unknown-linux-gnu ;;
    macOS-X64) target=x86_64-apple-darwin ;;
    macOS-ARM64) target=aarch64-apple-darwin ;;
    *) return 1 ;;
  esac
  archive=apex-$target.tar.gz
  fetch --output "$scratch/$archive" "$RELEASE/$archive" || return 1
  fetch --output "$scratch/SHA256SUMS" "$RELEASE/SHA256SUMS" || return 1
  expected=$(awk -v name="$archive" '$2 == name || $2 == "*" name { print $1 }' "$scratch/SHA256SUMS")
  if [[ $expected != "$(sha256 <"$scratch/$archive")" ]]; then
    warn "The release does not match its checksum, and was not used."
    return 1
  fi
  tar -xzf "$scratch/$archive" -C "$BIN" apex && "$BIN/apex" --version
}

build() {
  command -v cargo >/dev/null || fail "There is no release for this runner, and no cargo to build apex with."
  # From the Action's folder, so that the scanned repository's Cargo and rustup settings play no part.
  cd "$GITHUB_ACTION_PATH" || exit
  cargo build --release --locked --bin apex --target-dir "$scratch/target"
  cp "$scratch/target/release/apex" "$BIN/"
}

if [[ -z $RELEASE ]] || ! download; then
  build
fi
