"""Print the package's `dependencies`, or those of some extras, pinned to the oldest allowed."""

import sys
import tomllib
from pathlib import Path

project = tomllib.loads(Path("pyproject.toml").read_text(encoding="utf-8"))["project"]
groups = project["optional-dependencies"] | {"dependencies": project["dependencies"]}
for name in sys.argv[1:]:
    sys.stdout.writelines(requirement.replace(">=", "==") + "\n" for requirement in groups[name])
