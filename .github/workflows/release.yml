# A tag such as v0.1.0 publishes that version. Run by hand on a branch, this only builds and tries it.
# Publishing needs an environment named `release`, which PyPI and crates.io list as a trusted publisher.
name: Release

on:
  push:
    tags: ["v[0-9]+.*"]
  workflow_dispatch:

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: "1.95"

defaults:
  run:
    shell: bash

jobs:
  checks:
    uses: ./.github/workflows/ci.yml

  build:
    strategy:
      fail-fast: false
      matrix:
        # On Linux the program is static, so one wheel serves both C libraries.
        include:
          - { os: ubuntu-24.04, tags: manylinux_2_17_x86_64.musllinux_1_1_x86_64 }
          - { os: ubuntu-24.04-arm, tags: manylinux_2_17_aarch64.musllinux_1_1_aarch64 }
          - { os: macos-15 }
          - { os: macos-15-intel }
          - { os: windows-2025 }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: pip install maturin==1.17.3 wheel==0.45.1
      - run: maturin build --release --target "$(rustc --print host-tuple)" --out wheels
      - if: matrix.tags
        env:
          TAGS: ${{ matrix.tags }}
        run: wheel tags --remove --platform-tag "$TAGS" wheels/*.whl
      - name: Try the wheel
        run: |
          pip install --no-index --find-links wheels forge-agent-rules
          .ci/smoke "$(command -v forge)"
      - name: Check that the tag names this version
        if: github.ref_type == 'tag'
        run: test "$(forge --version)" = "forge ${GITHUB_REF_NAME#v}"
      - name: Pack the program
        run: |
          target=$(rustc --print host-tuple)
          program=forge
          if [ "$RUNNER_OS" = Windows ]; then program=forge.exe; fi
          mkdir archives
          tar -czf "archives/forge-$target.tar.gz" LICENSE -C "target/$target/release" "$program"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: |
            wheels
            archives

  # A job for each place, so that one that fails can be run again alone.
  publish:
    if: github.ref_type == 'tag'
    needs: [checks, build]
    strategy:
      fail-fast: false
      matrix:
        place: [crate, wheels, archives]
    runs-on: ubuntu-24.04
    environment: release
    permissions:
      contents: write
      id-token: write
    steps:
      - uses: actions/checkout@v4
      - if: matrix.place != 'crate'
        uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - if: matrix.place == 'crate'
        id: crates
        uses: rust-lang/crates-io-auth-action@v1
      - if: matrix.place == 'crate'
        env:
          CARGO_REGISTRY_TOKEN: ${{ steps.crates.outputs.token }}
        run: |
          rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
          cargo publish --locked
      - if: matrix.place == 'wheels'
        uses: pypa/gh-action-pypi-publish@release/v1
        with:
          packages-dir: wheels
      - if: matrix.place == 'archives'
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          cd archives
          sha256sum -- *.tar.gz > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes -- *
