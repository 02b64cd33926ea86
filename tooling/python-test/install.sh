#!/bin/sh
# Installs the Python package, its tests' needs, Ruff and mypy into .cache/python. The argument is any Python 3.
set -eu
cd "$(dirname "$0")/../.."

# uv installs Harbor and Inspect in a fraction of pip's time.
"${1:-python3}" -m venv .cache/uv
.cache/uv/bin/pip install --quiet 'uv==0.13.*'
uv=$PWD/.cache/uv/bin/uv

# Harbor needs Python 3.12, which Debian 12 lacks. If neither the PATH, pyenv nor micromamba has it, uv downloads it.
for folder in "${PYENV_ROOT:-$HOME/.pyenv}"/versions/3.12*/bin "$PWD/.cache/python3.12/bin"; do PATH=$folder:$PATH; done
if ! "$uv" python find --quiet 3.12 >/dev/null 2>&1 && command -v micromamba >/dev/null; then
  micromamba create --yes --quiet --prefix "$PWD/.cache/python3.12" --channel conda-forge python=3.12
fi
"$uv" venv --quiet --clear --python 3.12 .cache/python
"$uv" pip install --quiet --python .cache/python --requirements python/requirements-dev.txt --editable python
