# At each tag, builds the program for each system, and makes a release of them and of the studio's page.
name: Release

on:
  push:
    tags: ["*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-22.04, name: linux-x86_64, file: sizeup }
          - { os: macos-latest, name: macos-arm64, file: sizeup }
          - { os: windows-latest, name: windows-x86_64, file: sizeup.exe }
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable --no-self-update
      - run: cargo run --locked --release -- check scenarios/the-fade.toml --locked
      - run: mkdir dist && tar -czf dist/sizeup-${{ matrix.name }}.tar.gz -C target/release ${{ matrix.file }}
      - if: runner.os == 'Linux'
        run: rustup target add wasm32-unknown-unknown && .ci/build-studio dist/sizeup-studio.html
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.name }}
          path: dist

  release:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --repo "$GITHUB_REPOSITORY" --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
