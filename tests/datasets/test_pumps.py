from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import cross_val_score

from clwidgets.datasets import make_pump_faults


def test_the_classes_have_the_sizes_of_the_lesson():
    X, y = make_pump_faults()
    assert y.value_counts().to_dict() == {0: 154, 1: 86, 2: 130, 4: 134}
    assert {name.split("_")[0] for name in X} == {"flow", "spectrum"}
    assert X.notna().all(axis=None)


def test_the_classes_can_be_learned_but_overlap():
    assert 0.8 < cross_val_score(LinearDiscriminantAnalysis(), *make_pump_faults()).mean() < 0.96


def test_the_seed_decides_the_data():
    assert make_pump_faults()[0].equals(make_pump_faults()[0])
    assert not make_pump_faults()[0].equals(make_pump_faults(random_state=1)[0])
