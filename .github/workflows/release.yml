name: Release

on:
  push:
    tags: ["v*"]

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
          # The image fixes the oldest glibc that the program takes.
          - { part: program, os: ubuntu-latest, image: "rust:1.95-bookworm" }
          - { part: program, os: macos-latest }
          - { part: program, os: windows-latest }
          - { part: page, os: ubuntu-latest, image: "rust:1.95-bookworm" }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.image }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup default 1.95
      - name: Check that the tag names this version
        run: test "$GITHUB_REF_NAME" = "v$(cargo pkgid | sed 's/.*[#@]//')"
      - run: cargo install --locked cargo-about@0.9.3 --features cli

      - if: matrix.part == 'program'
        run: release/build program

      - if: matrix.part == 'page'
        uses: mamba-org/setup-micromamba@v2
        with:
          micromamba-binary-path: /usr/local/bin/micromamba
          init-shell: none
      - if: matrix.part == 'page'
        uses: actions/setup-node@v5
        with:
          node-version: 22
      - if: matrix.part == 'page'
        run: |
          apt-get update && apt-get install -y zip
          source .ci/page-tools
          release/build page
          mv target/dist/cardsh-*-page _site
      - if: matrix.part == 'page'
        uses: actions/upload-pages-artifact@v4
        with:
          path: _site

      - uses: actions/upload-artifact@v4
        with:
          name: archive-${{ matrix.part }}-${{ matrix.os }}
          path: |
            target/dist/*.tar.gz
            target/dist/*.zip
            target/dist/*.sha256

  release:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          pattern: archive-*
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}

  page:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v4
