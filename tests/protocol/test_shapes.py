from pathlib import Path

from clwidgets.protocol import typescript


def test_the_committed_typescript_is_what_the_python_gives():
    committed = Path(__file__).parents[2] / "js" / "src" / "protocol.ts"
    assert committed.read_text() == typescript.source(), "Run `npm run protocol` in js/."
