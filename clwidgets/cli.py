"""The command `clwidgets`. Libraries load only once the options are read, so `--help` is quick."""

import argparse
import codecs
import io
import os
import signal
import sys
import traceback
from collections.abc import Sequence
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from clwidgets import __version__
from clwidgets.app.options import DEFAULT_PORT, SPELLINGS, Options
from clwidgets.app.signals import on_stop
from clwidgets.errors import InputError, reword

_DESCRIPTION = """\
Find the rows whose labels are suspect, and review them in the browser. Each
decision is saved as it is made, in a review file beside FILE. FILE itself is
never changed: download the corrected data from the page. Stop with Ctrl+C, and
run the same command to go on."""

_EXAMPLES = """\
examples:
  clwidgets review tickets.csv --label team
  clwidgets review tickets.csv --label team --id number --features subject body
  clwidgets review export.xlsx --label team --sheet March --skip-rows 2
  clwidgets review photos"""

_CHECK = """\
Count the suspected rows, the copies whose labels differ, and any leaks from a
training set. Rows that were settled in a review do not count. The exit status
is 0, or 1 where a limit is passed, or 2 on bad input."""

_EXPORT = """\
Write FILE with the review's decisions: the labels corrected, and the excluded
rows gone. With another suffix, OUT is a plain table in that format."""

_NO_EXTRA = 'The command needs the extra app. In your clone, run pip install ".[app]".'


def main(arguments: Sequence[str] | None = None) -> int:
    # Until the server starts there is nothing to tidy up. Python's own handler would wait for a
    # long fit to end, and then print a traceback.
    on_stop(signal.SIG_DFL)
    options = read_options(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace", line_buffering=True)
    if not sys.stderr.isatty():
        os.environ.setdefault("TQDM_DISABLE", "1")  # A log needs no progress bar.
    try:
        return _run(options)
    except InputError as error:
        sys.stderr.write(f"clwidgets: {reword(error.message, SPELLINGS)}\n")
    except Exception:  # Python's own status would be 1, which from check means a failed limit.
        traceback.print_exc()
    return 1 if options.command == "review" else 2


def _run(options: Options) -> int:
    if options.command != "review":
        from clwidgets.app import batch

        return batch.check(options) if options.command == "check" else batch.export(options)
    if not find_spec("jupyter_server"):
        raise InputError(_NO_EXTRA)

    from clwidgets.app.command import run

    run(options)
    return 0


def read_options(arguments: Sequence[str] | None) -> Options:
    parser = argparse.ArgumentParser("clwidgets", description="Find and fix mislabelled rows.")
    parser.add_argument("--version", action="version", version=f"clwidgets {__version__}")
    commands = parser.add_subparsers(dest="command", required=True)
    for name, summary, description, add_own in (
        ("review", "review the labels of a file in the browser", _DESCRIPTION, _add_review),
        ("check", "count what is suspect, and fail a build past a limit", _CHECK, _add_check),
        ("export", "write the file with a review's corrections", _EXPORT, _add_export),
    ):
        command = commands.add_parser(
            name,
            usage=f"clwidgets {name} FILE --label COLUMN [options]",
            help=f"{summary}; see clwidgets {name} --help",
            description=description,
            epilog=_EXAMPLES if name == "review" else None,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        command.add_argument(
            "file",
            type=_path,
            metavar="FILE",
            help="a table (.csv, .tsv, .xlsx, .parquet, .json or .jsonl), or a folder with a "
            "folder of images for each class",
        )
        _add_analysis(command.add_argument_group("what to check"))
        _add_reading(command.add_argument_group("how to read the file"))
        add_own(own := command.add_argument_group(f"the {name}"))
        own.add_argument(
            "--review-file",
            type=_path,
            metavar="PATH",
            help="where decisions are saved (default: COLUMN.review.db beside FILE)",
        )
    return Options(**vars(parser.parse_args(arguments)))


def _add_analysis(group: argparse._ArgumentGroup) -> None:
    group.add_argument(
        "--label", metavar="COLUMN", help="the column of labels; a folder of images needs none"
    )
    group.add_argument(
        "--votes",
        nargs="+",
        action="extend",
        metavar="COLUMN",
        help="the columns with several annotators' votes, or one file of votes. With no --label, "
        "their consensus is checked",
    )
    group.add_argument(
        "--id",
        metavar="COLUMN",
        help="a column that names each row once, so that decisions follow rows that are edited",
    )
    group.add_argument(
        "--features",
        nargs="+",
        action="extend",
        metavar="COLUMN",
        help="the columns that the model learns from (default: all but the label and ids)",
    )
    group.add_argument(
        "--classes",
        nargs="+",
        action="extend",
        metavar="NAME",
        help="every class, to settle whether a label such as NA or -1 is one",
    )
    group.add_argument(
        "--encoder",
        metavar="MODEL",
        help="read texts or images with a model: 'pretrained', or a Hugging Face model's name or "
        "folder. This, like any images, needs the extra encoders and one download",
    )


def _add_reading(group: argparse._ArgumentGroup) -> None:
    group.add_argument(
        "--sep",
        type=_separator,
        metavar="CHARACTER",
        help='what stands between cells, such as ";" or tab (default: as in the header)',
    )
    group.add_argument(
        "--encoding", type=_encoding, metavar="NAME", help="such as cp1252 (default: utf-8)"
    )
    group.add_argument("--sheet", metavar="NAME", help="the sheet, if a workbook has several")
    group.add_argument(
        "--skip-rows",
        type=_count,
        metavar="N",
        help="the number of lines above the column names, such as a title",
    )


def _add_check(group: argparse._ArgumentGroup) -> None:
    group.add_argument(
        "--train", type=_path, metavar="FILE", help="a training set, of which FILE is the test set"
    )
    group.add_argument("--json", action="store_true", help="print the result as JSON")
    group.add_argument(
        "--fail-on",
        type=_faults,
        default=(),
        metavar="leaks,conflicts",
        help="fail on any copy in the training set, or any copies whose labels differ",
    )
    group.add_argument(
        "--max-suspected",
        type=_share,
        metavar="SHARE",
        help="fail if more than this share of the rows is suspected, such as 0.05",
    )


def _add_export(group: argparse._ArgumentGroup) -> None:
    group.add_argument(
        "--output",
        type=_path,
        required=True,
        metavar="OUT",
        help="the file to write, or for images a new folder",
    )
    group.add_argument(
        "--record", type=_path, metavar="PATH", help="also write who decided what, as .xlsx"
    )
    group.add_argument(
        "--mark-excluded",
        action="store_true",
        help="keep the excluded rows, and mark them in a new column",
    )
    group.add_argument(
        "--links", action="store_true", help="link to the images, and do not copy them"
    )


def _add_review(group: argparse._ArgumentGroup) -> None:
    group.add_argument(
        "--overlap",
        type=_share,
        default=0,
        metavar="SHARE",
        help="give this share of the rows, such as 0.1, to two reviewers, to see if they agree",
    )
    group.add_argument(
        "--port",
        type=_port,
        metavar="N",
        help=f"the port on this computer (default: the first free one from {DEFAULT_PORT})",
    )
    group.add_argument(
        "--no-browser", action="store_true", help="only print the address, and open no browser"
    )


def _path(text: str) -> Path:
    # Not resolved: the review file belongs beside a link, and not in a cache that it points to.
    return Path(os.path.abspath(os.path.expanduser(text)))  # noqa: PTH100, PTH111


def _separator(text: str) -> str:
    separator = "\t" if text.lower() in ("tab", r"\t") else text
    if len(separator) != 1 or separator in '"\r\n':
        raise argparse.ArgumentTypeError('give one character, such as ";", or the word tab')
    return separator


def _encoding(text: str) -> str:
    try:
        "".encode(codecs.lookup(text).name)
    except LookupError:
        raise argparse.ArgumentTypeError(f"{text!r} is unknown; try cp1252 or utf-16") from None
    return text


def _count(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"give a whole number, not {text!r}")
    return int(text)


def _port(text: str) -> int:
    if _count(text) > 65_535:
        raise argparse.ArgumentTypeError("the highest port is 65535")
    return int(text)


def _share(text: str) -> float:
    with suppress(ValueError):
        if 0 <= (share := float(text[:-1]) / 100 if text.endswith("%") else float(text)) <= 1:
            return share
    raise argparse.ArgumentTypeError(f"give a share from 0 to 1, such as 0.05, not {text!r}")


def _faults(text: str) -> tuple[str, ...]:
    names = tuple(dict.fromkeys(name.strip() for name in text.split(",")))
    if not set(names) <= {"leaks", "conflicts"}:
        raise argparse.ArgumentTypeError(f"give leaks, conflicts or both, not {text!r}")
    return names
