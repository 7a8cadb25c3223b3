"""Every benchmark, one after another, each in a process of its own.

python -m benchmarks DATA_FOLDER
"""

import argparse
import subprocess
import sys

ON_PUBLIC_DATA = (
    "by_hand",
    "waits",
    "encoders",
    "fixing",
    "real_errors",
    "votes",
    "uncertainty",
    "screening",
    "map",
    "accuracy",
    "default_model",
    "multilabel",
    "retraining",
)
ON_SIMULATED_DATA = ("speed", "files", "many_classes", "widgets", "cluster", "lab")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", help="the public data sets that docs/benchmarks.md lists")
    folder = parser.parse_args().folder
    for name in (*ON_PUBLIC_DATA, *ON_SIMULATED_DATA):
        print(f"## {name}\n", flush=True)
        arguments = [folder] if name in ON_PUBLIC_DATA else []
        subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *arguments], check=True)


if __name__ == "__main__":
    main()
