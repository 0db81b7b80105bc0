name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    # Debian, because Ubuntu's Chromium is a snap.
    container:
      image: node:20-bookworm
      options: --init --shm-size=1g
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          # The package tests clone this checkout.
          fetch-depth: 0
      - run: git config --global --add safe.directory '*'
      - run: bash .ci/run
