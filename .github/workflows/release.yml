# A tag such as v0.1.0 builds an archive and a wheel for each system and an image for Linux, and publishes them.
name: release

on:
  push:
    tags: ["v[0-9]*"]

permissions: {}

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        # Each builds for itself, so that its binary can be tried. The older Ubuntu gives a lower glibc.
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc, suffix: .exe }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    permissions:
      contents: read
    env:
      BINARY: target/dist/apex${{ matrix.suffix }}
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
          persist-credentials: false
      - run: rustup update stable --no-self-update
      - run: cargo build --profile dist --locked --features models --bin apex
      - name: The tag is the version
        run: test "$("$BINARY" --version)" = "apex ${GITHUB_REF_NAME#v}"
      - name: The binary scans a repository
        run: '"$BINARY" scan . --offline --skip agent-logs --out "$RUNNER_TEMP/scan" --fail-on critical'
      - run: release/archive "$BINARY" "$TARGET" dist
      - run: pipx run maturin build --profile dist --out dist
      - uses: actions/upload-artifact@043fb46d1a93c77aae656e7c1c64a875d1fc6a0a # v7.0.1
        with:
          name: ${{ matrix.target }}
          path: dist

  image:
    needs: build
    strategy:
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu, arch: amd64 }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu, arch: arm64 }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 15
    permissions:
      actions: read
      contents: read
      packages: write
    env:
      GH_TOKEN: ${{ github.token }}
      TARGET: ${{ matrix.target }}
      ARCH: ${{ matrix.arch }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - name: Pack the released binary, and try it
        run: |
          gh run download "$GITHUB_RUN_ID" --name "$TARGET" --dir "$RUNNER_TEMP/built"
          tar -xzf "$RUNNER_TEMP/built/apex-$TARGET.tar.gz" -C "$RUNNER_TEMP" apex
          release/image-files "$RUNNER_TEMP/apex" "$RUNNER_TEMP/files"
          docker build --build-context files="$RUNNER_TEMP/files" --provenance=false --platform "linux/$ARCH" --tag apex .
          docker run --rm --volume "$PWD:/repo:ro" apex scan . --offline --fail-on critical
      - name: Push it
        run: |
          image=ghcr.io/${GITHUB_REPOSITORY,,}:$GITHUB_REF_NAME-$ARCH
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
          docker tag apex "$image"
          docker push "$image"

  publish:
    needs: [build, image]
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      actions: read
      contents: write
      packages: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - name: One name for both images
        run: |
          image=ghcr.io/${GITHUB_REPOSITORY,,}
          docker login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
          docker buildx imagetools create --tag "$image:$GITHUB_REF_NAME" --tag "$image:latest" "$image:$GITHUB_REF_NAME"-{amd64,arm64}
      - run: |
          gh run download "$GITHUB_RUN_ID" --dir built
          mkdir dist
          mv built/*/* dist
          cd dist
          sums=$(sha256sum -- *)
          echo "$sums" >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes -- *
