"""For pip: make builds the forward model, which needs neither MPI nor HDF5, into the package."""

import re
import shutil
import subprocess
from pathlib import Path

from setuptools import Distribution, setup
from setuptools.command.build_py import build_py
from wheel.bdist_wheel import bdist_wheel

BUILD = Path("build/pip")


class BuildWithLibrary(build_py):  # type: ignore[misc]
    def run(self) -> None:
        super().run()
        # --assume-old leaves out the check for what only the program needs.
        words = ["make", f"BUILD={BUILD}", f"--assume-old={BUILD}/libraries-found", "library"]
        subprocess.run(words, check=True)
        shutil.copy(BUILD / "libmarathon.so", Path(self.build_lib, "marathon"))


class WithMachineCode(Distribution):  # type: ignore[misc]
    def has_ext_modules(self) -> bool:
        return True


class WheelForAnyPython(bdist_wheel):  # type: ignore[misc]
    def get_tag(self) -> tuple[str, str, str]:
        return "py3", "none", super().get_tag()[2]


BUILD.mkdir(parents=True, exist_ok=True)
setup(
    version=re.findall(r'MARATHON_VERSION "(.*)"', Path("base/version.h").read_text())[0],
    distclass=WithMachineCode,
    cmdclass={"build_py": BuildWithLibrary, "bdist_wheel": WheelForAnyPython},
    options={"build": {"build_base": str(BUILD)}, "egg_info": {"egg_base": str(BUILD)}},
)
