from hypothesis import given
from hypothesis import strategies as st

from clwidgets.labels.class_map import ClassMap
from clwidgets.labels.formats import read_target

NAMES = st.sampled_from("abcdef")


def step(classes, old, new):
    """An addition if `old` is no class, a merge if `new` is one, and otherwise a renaming."""
    names = {name: new if name == old else name for name in classes}
    is_added = old not in classes and new not in classes
    return ClassMap(
        names,
        frozenset({old} & {*classes} if new in classes and old != new else ()),
        (new,) * is_added,
    )


@given(st.lists(st.tuples(NAMES, NAMES), max_size=5))
def test_maps_one_after_another_write_what_renaming_by_hand_would(steps):
    y = list("abcabcab")
    labels, tags = read_target(y), read_target([[name] for name in y])
    for old, new in steps:
        class_map, y = step(labels.classes, old, new), [new if name == old else name for name in y]
        labels, tags = labels.remapped(class_map), tags.remapped(class_map)
    assert labels.rewritten([], []) == labels.values().tolist() == y
    assert tags.rewritten([], []) == tags.values().tolist() == [[name] for name in y]
    assert labels.format.class_map.apply("abc") == labels.classes == tags.classes
