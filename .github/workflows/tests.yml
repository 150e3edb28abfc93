name: Tests

on:
  push:
    branches: [main]
  pull_request:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  tests:
    runs-on: ubuntu-24.04
    timeout-minutes: 240
    env:
      # A pull request gets only the quick tests.
      SLOW: ${{ github.event_name != 'pull_request' }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11" # the newest that the oldest torch has a wheel for
      - name: Add LLVM's own packages, without which scripts/test would build it
        run: |
          curl -fsSL https://apt.llvm.org/llvm-snapshot.gpg.key | sudo tee /etc/apt/trusted.gpg.d/llvm.asc
          echo "deb https://apt.llvm.org/noble/ llvm-toolchain-noble-22 main" | sudo tee /etc/apt/sources.list.d/llvm.list
      - run: scripts/test
      - if: env.SLOW == 'true'
        uses: mamba-org/setup-micromamba@v2
      - if: env.SLOW == 'true'
        name: Make room for three releases of torch
        run: sudo rm -rf /usr/local/lib/android /usr/share/dotnet /opt/ghc
      - if: env.SLOW == 'true'
        run: scripts/test-slow
