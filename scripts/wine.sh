#!/bin/sh
# Sets up Windows' own CPython under Wine in .tools/wine, with this checkout installed, for `make test-windows`.
# It needs micromamba, and Debian's wine and binutils-mingw-w64-x86-64.
set -eu
cd "$(dirname "$0")/.."
home=$PWD/.tools/wine
python=$home/prefix/drive_c/Python
export WINEPREFIX="$home/prefix" WINEDEBUG=-all

for program in wine micromamba x86_64-w64-mingw32-ld; do
  command -v "$program" >/dev/null || { echo "$program is not installed. See docs/development.md." >&2; exit 1; }
done

if [ ! -f "$home/ready" ]; then
  rm -rf "$home"
  mkdir -p "$home"
  wine winecfg -v win10
  micromamba create --quiet --yes --platform win-64 --prefix "$python" --channel conda-forge python=3.13
  # Wine 8 hangs in this module, which Python can do without.
  rm "$python/DLLs/_wmi.pyd"
  # It also lacks the library from which programs written in Rust get random numbers.
  printf 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$home/random.def"
  x86_64-w64-mingw32-ld --shared --entry 0 -o "$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll" "$home/random.def"
  touch "$home/ready"
fi
.venv/bin/uv pip install --quiet --python .venv --python-version 3.13 --python-platform x86_64-pc-windows-msvc \
  --target "$python/Lib/site-packages" --constraint constraints.txt --reinstall-package grader .
