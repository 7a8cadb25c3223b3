from tests.review.conftest import p, pets, review

__all__ = ["p", "pets", "review"]
