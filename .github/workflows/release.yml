name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

jobs:
  wheels:
    strategy:
      matrix:
        os: [ubuntu-24.04, ubuntu-24.04-arm, macos-14, windows-2022]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: pypa/cibuildwheel@v3.1.4
      - name: The wheel that is not compiled, for later versions of Python
        uses: pypa/cibuildwheel@v3.1.4
        env:
          CIBW_BUILD: cp311-*
          CIBW_ENVIRONMENT: SHADERLENS_COMPILE=0
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: wheelhouse/*.whl

  release:
    needs: wheels
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: python3 scripts/package.py
      # Those wheels fit only the runner; the manylinux ones stand for them.
      - run: rm dist/*-linux_x86_64.whl
      - run: gh release create "$GITHUB_REF_NAME" dist/* --notes-file CHANGELOG.md
        env:
          GH_TOKEN: ${{ github.token }}
