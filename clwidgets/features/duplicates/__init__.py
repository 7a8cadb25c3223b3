"""Find the copies and near copies to show to a person.

In `fold_groups` a needless group costs little, and a rare copy that is missed nothing.
Here each pair is a claim, so each is weighed against chance, and a single one is found.
"""
