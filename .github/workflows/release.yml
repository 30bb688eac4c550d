name: Release

on:
  push:
    tags: ["v*"]
  # Builds everything, and publishes nothing.
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  executable:
    name: ${{ matrix.target }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 15
    strategy:
      matrix:
        include:
          - { os: ubuntu-latest, target: linux-x64 }
          - { os: ubuntu-24.04-arm, target: linux-arm64 }
          - { os: macos-latest, target: darwin-arm64 }
          - { os: windows-latest, target: win32-x64, extension: .exe }
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      # This is the Node.js that goes into the executable.
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          package-manager-cache: false
      - run: npm ci --no-audit --no-fund
      - run: npm run build:binary

      - name: Get a verified pass from it
        run: |
          checkpoint=$PWD/build/checkpoint
          cd "$(mktemp -d)"
          git init --quiet
          echo text >input.txt
          "$checkpoint" add git -- git --version
          "$checkpoint" run
          "$checkpoint" verify

      - name: Name it for its system
        env:
          TARGET: ${{ matrix.target }}
          EXTENSION: ${{ matrix.extension }}
        run: |
          mkdir release
          mv "build/checkpoint$EXTENSION" "release/checkpoint-$TARGET$EXTENSION"
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: release/
          if-no-files-found: error

  package:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 24
          package-manager-cache: false
      - name: The tag names the package's version
        if: github.ref_type == 'tag'
        run: test "$GITHUB_REF_NAME" = "v$(node --print 'require("./package.json").version')"
      - run: .ci/run
      - name: Pack it, with the licences of what the executables hold
        run: |
          mkdir release
          npm pack --pack-destination release
          cp dist/THIRD-PARTY-LICENSES.txt release/
          cp "$(dirname "$(command -v node)")/../LICENSE" release/NODE-LICENSE.txt
      - uses: actions/upload-artifact@v7
        with:
          name: package
          path: release/
          if-no-files-found: error

  publish:
    if: github.event_name == 'push'
    needs: [executable, package]
    runs-on: ubuntu-latest
    timeout-minutes: 10
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: release
          merge-multiple: true
      - name: Publish, with checksums
        working-directory: release
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          sha256sum -- * >../SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes ./* ../SHA256SUMS
