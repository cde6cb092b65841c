"""Installs the kit that holds this file: `runpy.run_path("KIT.whl/grader/install")`.

pip refuses a wheel that a browser renamed to "… (1).whl", so it gets a copy under the name that the wheel was built
with. This runs from inside the zip, so it imports nothing of the grader.
"""

import importlib
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path


def install(kit: Path) -> None:
    with zipfile.ZipFile(kit) as wheel:
        metadata = next(name for name in wheel.namelist() if name.endswith(".dist-info/METADATA"))
    with tempfile.TemporaryDirectory() as folder:
        copy = Path(folder, metadata.replace(".dist-info/METADATA", "-py3-none-any.whl"))
        shutil.copyfile(kit, copy)
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", str(copy)]
        done = subprocess.run(pip, capture_output=True, text=True, errors="replace", check=False)
    if done.returncode:  # Going on would check the notebook against an earlier kit.
        raise RuntimeError(f"{kit.name} をインストールできませんでした。(It could not be installed.)\n{done.stderr}")
    importlib.invalidate_caches()


install(Path(__file__).parents[2])
