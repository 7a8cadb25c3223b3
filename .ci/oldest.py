"""Print each requirement of the package, pinned to the oldest version that it allows."""

import sys
import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
for requirement in project["dependencies"]:
    sys.stdout.write(requirement.replace(">=", "==") + "\n")
