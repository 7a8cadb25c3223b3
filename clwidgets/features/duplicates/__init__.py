"""Find the copies and near copies to show to a person.

`copies` groups rows for the folds, where a needless group costs little and a rare copy nothing.
Here each pair is a claim, so each is weighed against chance, and a single one is found.
"""
