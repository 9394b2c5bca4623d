name: Release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:
permissions:
  contents: read
jobs:
  package:
    # npm installs only the running system's native modules, so each system builds its own.
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest, ubuntu-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: npm ci
      - run: npm run package
      - name: Start it once
        shell: bash
        run: ${{ runner.os == 'Linux' && 'xvfb-run -a' || '' }} node scripts/start-packaged.ts
      - uses: actions/upload-artifact@v4
        with:
          name: credence-${{ runner.os }}
          path: |
            release/*.dmg
            release/*.exe
            release/*.AppImage
          if-no-files-found: error
