"""Print each requirement of the package and its command, pinned to the oldest version allowed."""

import sys
import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
for requirement in project["dependencies"] + project["optional-dependencies"]["app"]:
    sys.stdout.write(requirement.replace(">=", "==") + "\n")
