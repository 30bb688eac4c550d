name: CI

on:
  pull_request:
  push:
    branches: [main]

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  check:
    name: ${{ matrix.os }}, Node ${{ matrix.node }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
        node: [20, 22, 24]
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: ${{ matrix.node }}
          cache: npm

      # .ci/install-tools takes Windows' Node.js, among others, from conda-forge.
      - uses: mamba-org/setup-micromamba@v2
        if: runner.os == 'Linux'
        with:
          init-shell: none

      - name: Everything
        if: runner.os == 'Linux'
        run: .ci/run

      - name: Build, lint, typecheck and play the example
        if: runner.os != 'Linux'
        run: |
          npm ci --no-audit --no-fund
          npm run build
          npm run lint
          npm run typecheck
          npm start

      # The tests drive sh, signals, FIFOs and symbolic links, so they do not run on Windows.
      - name: Test
        if: runner.os == 'macOS'
        run: npm test && npm run test:slow

      - name: Test on Windows
        if: runner.os == 'Windows'
        run: npm run test:windows
