# On a tag such as v1.2.3: builds the command, the wheels and the browser app, and attaches them to a release.
# Started by hand, it only builds and tries them.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  version:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - run: rustup update stable
      - name: Compare the tag with the version
        if: github.ref_type == 'tag'
        run: |
          version=$(cargo pkgid | sed 's/.*[#@]//')
          test "$GITHUB_REF_NAME" = "v$version" || { echo "Cargo.toml says $version, but the tag is $GITHUB_REF_NAME"; exit 1; }

  platform:
    needs: version
    strategy:
      matrix:
        include:
          - { platform: x86_64-linux, runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { platform: aarch64-linux, runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { platform: x86_64-macos, runner: macos-15-intel, target: x86_64-apple-darwin }
          - { platform: aarch64-macos, runner: macos-15, target: aarch64-apple-darwin }
          - { platform: x86_64-windows, runner: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    env:
      PLATFORM: ${{ matrix.platform }}
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: rustup update --no-self-update stable
      - name: Build the command
        run: cargo install --locked --path . --profile dist --target "$TARGET" --root installed
        env:
          # So that it needs no particular C library. macOS has no static one.
          RUSTFLAGS: ${{ runner.os != 'macOS' && '-C target-feature=+crt-static' || '' }}
      - name: Pack the command
        run: |
          mkdir dist
          cp LICENSE installed/bin
          cd installed/bin
          ./clocksolve check clocksync
          case $PLATFORM in
            *-windows) 7z a "../../dist/clocksolve-$PLATFORM.zip" clocksolve.exe LICENSE ;;
            *) tar -czf "../../dist/clocksolve-$PLATFORM.tar.gz" clocksolve LICENSE ;;
          esac
      - name: Build the wheel
        uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2014"
          # On Linux it runs in a container, where the build scripts that were compiled above can't.
          args: --profile dist --out dist --target-dir target/wheel
      - name: Try the wheel
        run: |
          python -m pip install --no-index --find-links dist --only-binary :all: clocksolve
          python python/tests/smoke.py
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.platform }}
          path: dist
          if-no-files-found: error

  portable:
    needs: version
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: rustup update stable
      - run: pipx run maturin sdist --out dist
      - run: web/build
      - run: cp web/dist/clocksolve.html dist
      - uses: actions/upload-artifact@v7
        with:
          name: portable
          path: dist
          if-no-files-found: error

  publish:
    if: github.event_name == 'push'
    needs: [platform, portable]
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v6
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - name: Write the checksums and the notes
        run: |
          awk '/^## / { section++; next } section == 1' CHANGELOG.md > notes.md
          cd dist
          sha256sum clocksolve* > SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --notes-file notes.md
        env:
          GH_TOKEN: ${{ github.token }}
