name: CI

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:
  workflow_call:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  linux:
    name: Everything, on Debian
    runs-on: ubuntu-latest
    timeout-minutes: 120
    container:
      image: node:20-bookworm
      # The test desktops need their orphans reaped, and shared memory.
      options: --init --shm-size=2g
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - run: .ci/run

  desktop:
    name: The device contract, on ${{ matrix.system }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { system: Windows, runner: windows-latest }
          - { system: macOS, runner: macos-latest }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - run: node scripts/test.mjs --config tests/hardware/desktop.config.ts

  android:
    name: The device contract, on an Android emulator
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - name: Let the emulator use KVM
        run: sudo chmod a+rw /dev/kvm
      - run: node scripts/install.mjs && npm run build
      - uses: reactivecircus/android-emulator-runner@v2
        with:
          api-level: 34
          target: google_apis
          arch: x86_64
          script: ANDROID_SERIAL=emulator-5554 npx vitest run --config tests/hardware/android.config.ts
