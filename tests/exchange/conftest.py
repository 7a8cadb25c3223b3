import pytest

from tests.review.cases import make_pets, review_of


@pytest.fixture
def pets():
    return make_pets()[0]


@pytest.fixture
def p():
    return make_pets()[1]


@pytest.fixture
def review(pets, p):
    return review_of(pets, p)
