# A tag such as v0.2.0 gives a draft release, which a person tries and then publishes. Run by hand, it only packages.
name: Release

on:
  push:
    tags: ['v*']
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  checks:
    if: github.event_name == 'push'
    uses: ./.github/workflows/ci.yml

  tarball:
    name: The command line, as a tarball
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - name: The tag is the version
        if: github.event_name == 'push'
        run: |
          version=$(node -p "require('./package.json').version")
          if [ "$GITHUB_REF_NAME" != "v$version" ]; then
            echo "::error::The tag is $GITHUB_REF_NAME, but package.json says $version."
            exit 1
          fi
      - run: npm pack
      - uses: actions/upload-artifact@v4
        with:
          name: tarball
          path: oscar-*.tgz
          if-no-files-found: error

  package:
    name: Packages for ${{ matrix.runner }}
    needs: tarball
    strategy:
      fail-fast: false
      # npm installs only the native modules of the machine that it runs on, so each processor has its own runner.
      matrix:
        include:
          - { runner: ubuntu-24.04, command: dist/linux-unpacked/resources/bin/oscar }
          - { runner: ubuntu-24.04-arm, command: dist/linux-arm64-unpacked/resources/bin/oscar }
          - { runner: windows-2025, command: dist/win-unpacked/resources/bin/oscar.cmd }
          - { runner: windows-11-arm, command: dist/win-arm64-unpacked/resources/bin/oscar.cmd }
          - { runner: macos-15-intel, command: dist/mac/OSCAR.app/Contents/Resources/bin/oscar }
          - { runner: macos-15, command: dist/mac-arm64/OSCAR.app/Contents/Resources/bin/oscar }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: node scripts/install.mjs
      - run: npm run package
        # Each system sees only its own certificate. Without one, its package is not signed.
        env:
          CSC_LINK: ${{ runner.os == 'macOS' && secrets.MAC_CERTIFICATE || '' }}
          CSC_KEY_PASSWORD: ${{ runner.os == 'macOS' && secrets.MAC_CERTIFICATE_PASSWORD || '' }}
          APPLE_ID: ${{ runner.os == 'macOS' && secrets.APPLE_ID || '' }}
          APPLE_APP_SPECIFIC_PASSWORD: ${{ runner.os == 'macOS' && secrets.APPLE_APP_SPECIFIC_PASSWORD || '' }}
          APPLE_TEAM_ID: ${{ runner.os == 'macOS' && secrets.APPLE_TEAM_ID || '' }}
          WIN_CSC_LINK: ${{ runner.os == 'Windows' && secrets.WINDOWS_CERTIFICATE || '' }}
          WIN_CSC_KEY_PASSWORD: ${{ runner.os == 'Windows' && secrets.WINDOWS_CERTIFICATE_PASSWORD || '' }}
      - name: The packaged command starts
        run: test "$(${{ matrix.command }} --version | tr -d '\r')" = "$(node -p "require('./package.json').version")"
      - name: The deb installs, and its command drives an editor
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y ./dist/*.deb mousepad
          scripts/desktop oscar example
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: |
            dist/*.deb
            dist/*.AppImage
            dist/*.exe
            dist/*.dmg
          if-no-files-found: error
          compression-level: 0

  draft:
    name: A draft release
    if: github.event_name == 'push'
    needs: [checks, tarball, package]
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: |
          sums=$(sha256sum -- *)
          echo "$sums" >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --draft --verify-tag --generate-notes ./*
        env:
          GH_TOKEN: ${{ github.token }}
