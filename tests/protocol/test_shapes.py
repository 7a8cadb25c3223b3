from pathlib import Path
from typing import get_args

from clwidgets.protocol import typescript
from clwidgets.protocol.review import messages
from clwidgets.review import listing
from clwidgets.review.storage.records import DECISIONS


def test_the_committed_typescript_is_what_the_python_gives():
    committed = Path(__file__).parents[2] / "js" / "src" / "protocol.ts"
    assert committed.read_text() == typescript.source(), "Run `npm run protocol` in js/."


def test_the_choices_are_those_of_the_review():
    assert get_args(messages.Decision) == DECISIONS
    assert get_args(messages.Scope) == (*listing.SCOPES, "cell", "tag")
    assert get_args(messages.NamedSort) == listing.SORTS
