"""pyproject.toml is the one list of dependencies, and the other files keep in step with it."""

import re
import tomllib

import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from svddlib.paths import WORKBOOK as ROOT

CONDA_NAMES = {"matplotlib-base": "matplotlib", "dask-core": "dask"}


def requirements(lines):
    found = {canonicalize_name(each.name): each.specifier for each in map(Requirement, lines)}
    return {CONDA_NAMES.get(name, name): allowed for name, allowed in found.items() if name != "svddlib"}


def declared():
    file = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
    extras = [line for extra in file["project"]["optional-dependencies"].values() for line in extra]
    return requirements(file["project"]["dependencies"] + extras + file["dependency-groups"]["dev"])


def test_the_conda_environment_lists_the_same_packages():
    python, pip, *conda, by_pip = yaml.safe_load((ROOT / "environment.yml").read_text("utf-8"))[
        "dependencies"
    ]
    assert (python, pip, by_pip["pip"][-1]) == ("python=3.12", "pip", "--editable .")
    assert requirements(conda + by_pip["pip"][:-1]) == declared()


def test_the_pinned_versions_are_allowed():
    pins = dict(re.findall(r"^([\w.-]+)==(\S+)", (ROOT / "constraints.txt").read_text("utf-8"), flags=re.M))
    for name, allowed in declared().items():
        assert pins[name] in allowed, name
