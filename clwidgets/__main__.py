"""`python -m clwidgets` is the command `clwidgets`."""

from clwidgets.cli import main

if __name__ == "__main__":
    raise SystemExit(main())
