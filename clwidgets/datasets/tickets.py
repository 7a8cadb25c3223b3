"""Simulated support tickets for an online shop, put together from templates."""

import numpy as np
import pandas as pd

_REQUESTS = {
    "billing": (
        "I was charged twice for the {item}",
        "the invoice for my {item} shows the wrong amount",
        "my card was declined when I paid for the {item}",
        "there is a fee on my statement that I do not recognise",
        "the discount code was not taken off the price of the {item}",
        "I need a receipt with the tax shown",
    ),
    "delivery": (
        "my {item} has still not arrived",
        "the tracking page for the {item} has not changed in days",
        "the courier left my parcel at the wrong address",
        "I would like the {item} delivered on another day",
        "the parcel is marked as delivered but it is not here",
        "I need to know when the {item} will ship",
    ),
    "returns": (
        "I want to send the {item} back",
        "the {item} is the wrong size and I would like to exchange it",
        "I have returned the {item} and am waiting for the refund",
        "I cannot print the return label",
        "I changed my mind about the {item}",
        "I need to know how long I have to return it",
    ),
    "account": (
        "I cannot log in",
        "the password reset email never comes",
        "I want to change the email address on my profile",
        "my account has been locked",
        "I would like my account and my data deleted",
        "the sign-in code goes to my old phone",
    ),
    "repairs": (
        "the {item} stopped working after a week",
        "my {item} makes a rattling noise",
        "I need a spare part for the {item}",
        "the {item} will not switch on",
        "there is a crack in the {item} and it is under warranty",
        "the {item} gets very hot in use",
    ),
}
_ITEMS = ("kettle", "desk lamp", "blender", "speaker", "heater", "toaster", "fan", "drill")
_OPENINGS = ("", "", "Hello. ", "Hi there. ", "Good morning. ", "Sorry to bother you. ")
_CLOSINGS = ("", "", " Thanks.", " Can you help?", " Please look into it.", " This is urgent.")
_TOWNS = ("Leeds", "Cork", "Perth", "Derby", "Bath", "Hull", "Ely", "Wells", "Truro", "Ayr")
_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_JUNK = (
    "Out of office until further notice",
    "Congratulations, lucky winner: claim prize money today",
    "asdf qwer zxcv",
    "Lorem ipsum dolor sit amet",
    "Boost search rankings overnight using our experts",
    "Message could never reach recipient mailbox",
)
_ROUTES = {
    "refund": "billing",
    "address": "delivery",
    "code": "account",
    "print": "repairs",
    "wrong": "returns",
}
_NOISE_BY_DESK = {"day desk": 0.03, "evening desk": 0.03, "weekend desk": 0.04, "night desk": 0.3}
_TEAMS = np.array(list(_REQUESTS))


def make_support_tickets(
    n_rows: int = 600, *, noise: float = 0.08, random_state: int | None = 0
) -> tuple[pd.DataFrame, pd.Series]:
    """Simulate support tickets, of which the share `noise` went to the wrong one of five teams.

    Returns
    -------
    tickets : DataFrame
        With the columns `ticket`, `text` and `team`.
    true_team : Series
        The team that each ticket should have gone to.

    Examples
    --------
    >>> tickets, true_team = make_support_tickets()
    >>> int((tickets["team"] != true_team).sum())
    48
    """
    generator = np.random.default_rng(random_state)
    true = generator.integers(len(_TEAMS), size=n_rows)
    given = true.copy()
    moved = generator.choice(n_rows, round(noise * n_rows), replace=False)
    given[moved] = (true[moved] + generator.integers(1, len(_TEAMS), len(moved))) % len(_TEAMS)
    tickets = _tickets([[team] for team in _TEAMS[true]], generator).assign(team=_TEAMS[given])
    return tickets, pd.Series(_TEAMS[true], name="team")


def make_routed_tickets(
    n_rows: int = 3000, *, random_state: int | None = 0
) -> tuple[pd.DataFrame, pd.Series]:
    """Simulated tickets whose errors follow a pattern, as those of rules and of people do.

    Keyword rules send three in five tickets that mention a refund to billing, those that mention an
    address to delivery, and so on, whatever they are about. One in five tickets about a delivery
    is taken for a return. Another 2% go astray at random.

    Returns the table, with the columns `ticket`, `text` and `team`, and each ticket's true team.

    >>> tickets, true_team = make_routed_tickets()
    >>> int((tickets["team"] != true_team).sum())
    472
    """
    generator = np.random.default_rng(random_state)
    true = _TEAMS[generator.integers(len(_TEAMS), size=n_rows)]
    tickets, given = _tickets([[team] for team in true], generator), true.copy()
    for word, team in _ROUTES.items():
        given[tickets["text"].str.contains(word) & (generator.random(n_rows) < 0.6)] = team
    is_astray = generator.random(n_rows) < 0.02
    given[is_astray] = generator.choice(_TEAMS, is_astray.sum())
    texts = [f"{text} {_order_details(generator)}" for text in tickets["text"]]
    given[(true == "delivery") & (generator.random(n_rows) < 0.2)] = "returns"
    return tickets.assign(text=texts, team=given), pd.Series(true, name="team")


def make_tagged_tickets(
    n_rows: int = 600, *, noise: float = 0.08, random_state: int | None = 0
) -> tuple[pd.DataFrame, pd.Series]:
    """Simulate tickets on one to three topics. The share `noise` have one tag added or removed.

    Returns
    -------
    tickets : DataFrame
        With the columns `ticket`, `text` and `tags`.
    true_tags : Series
        The list of tags that each ticket should have.

    Examples
    --------
    >>> tickets, true_tags = make_tagged_tickets()
    >>> int((tickets["tags"] != true_tags).sum())
    48
    """
    generator = np.random.default_rng(random_state)
    sizes = generator.choice([1, 2, 3], n_rows, p=[0.5, 0.4, 0.1])
    true = [sorted(generator.choice(_TEAMS, size, replace=False).tolist()) for size in sizes]
    given = [list(tags) for tags in true]
    for row in generator.choice(n_rows, round(noise * n_rows), replace=False):
        given[row] = sorted({*true[row]} ^ {str(generator.choice(_TEAMS))})
    return _tickets(true, generator).assign(tags=given), pd.Series(true, name="tags")


def make_voted_tickets(
    n_rows: int = 600, *, random_state: int | None = 0
) -> tuple[pd.DataFrame, pd.DataFrame, pd.Series]:
    """Simulate tickets on which three of eight annotators have each voted.

    They answer at random 5 to 40% of the time, and the last also takes most returns for delivery.
    One ticket in four is hard: its text names a second topic, which draws votes.

    Returns
    -------
    tickets : DataFrame
        With the columns `ticket` and `text`.
    votes : DataFrame
        With the columns `item`, `annotator` and `label`.
    true_team : Series

    Examples
    --------
    >>> tickets, votes, true_team = make_voted_tickets()
    >>> len(votes)
    1800
    """
    generator = np.random.default_rng(random_state)
    true, other = _TEAMS[generator.integers(len(_TEAMS), size=(2, n_rows))]
    other = np.where(generator.random(n_rows) < 0.25, other, true)
    topics = [list(dict.fromkeys(map(str, pair))) for pair in zip(true, other, strict=True)]
    items = np.arange(n_rows).repeat(3)
    voters = generator.random((n_rows, 8)).argsort(axis=1)[:, :3].ravel()
    labels = np.where(generator.random(len(items)) < 0.3, other[items], true[items])
    slips = generator.random(len(items)) < np.linspace(0.05, 0.4, 8)[voters]
    labels[slips] = generator.choice(_TEAMS, slips.sum())
    labels[(voters == 7) & (labels == "returns") & (generator.random(len(items)) < 0.8)] = (
        "delivery"
    )
    votes = {"item": items, "annotator": [f"annotator {n + 1}" for n in voters], "label": labels}
    return _tickets(topics, generator), pd.DataFrame(votes), pd.Series(true, name="team")


def make_messy_tickets(
    n_rows: int = 1200, *, random_state: int | None = 0
) -> tuple[pd.DataFrame, pd.Series]:
    """Simulate tickets with every kind of fault that a review can mend.

    One of four desks routes 30% of its tickets wrongly, and the others 3 or 4%. One ticket in 25 is
    an earlier one sent again. Six are junk. "delivery" is sometimes called "shipping".

    Returns
    -------
    tickets : DataFrame
        With the columns `ticket`, `text`, `desk`, `opened` and `team`.
    true_team : Series
        The team that each ticket should have gone to. It is missing for junk.

    Examples
    --------
    >>> tickets, true_team = make_messy_tickets()
    >>> tickets.shape, int(true_team.isna().sum())
    ((1200, 5), 6)
    """
    generator = np.random.default_rng(random_state)
    true = generator.integers(len(_TEAMS), size=n_rows)
    tickets = _tickets([[team] for team in _TEAMS[true]], generator)
    texts = np.array([f"{text} {_order_details(generator)}" for text in tickets["text"]], object)
    junk, repeats, originals = np.split(
        generator.choice(n_rows, len(_JUNK) + 2 * (n_rows // 25), replace=False),
        [len(_JUNK), len(_JUNK) + n_rows // 25],
    )
    texts[junk], texts[repeats], true[repeats] = _JUNK, texts[originals], true[originals]
    texts[repeats[::2]] += " Anyone?"

    desks = pd.Series(generator.choice(list(_NOISE_BY_DESK), n_rows))
    is_moved = generator.random(n_rows) < desks.map(_NOISE_BY_DESK).to_numpy()
    given = _TEAMS[(true + is_moved * generator.integers(1, len(_TEAMS), n_rows)) % len(_TEAMS)]
    given[(given == "delivery") & (generator.random(n_rows) < 0.4)] = "shipping"
    days = pd.to_timedelta(np.sort(generator.integers(365, size=n_rows)), "D")
    tickets = tickets.assign(text=list(texts), desk=desks, opened=pd.Timestamp("2025") + days)
    true_team = pd.Series(_TEAMS[true], name="team").mask(np.isin(np.arange(n_rows), junk))
    return tickets.assign(team=given), true_team


def _order_details(generator: np.random.Generator) -> str:
    number, price = generator.integers(10_000, 100_000), generator.integers(10, 200)
    day, town = generator.choice(_DAYS), generator.choice(_TOWNS)
    return f"Order {number}, £{price}, {day}, {town}."


def _tickets(topics: list[list[str]], generator: np.random.Generator) -> pd.DataFrame:
    def write(its_topics: list[str]) -> str:
        requests = [generator.choice(_REQUESTS[t]) for t in generator.permutation(its_topics)]
        body = ". Also, ".join(requests).format(item=generator.choice(_ITEMS))
        opening, closing = generator.choice(_OPENINGS), generator.choice(_CLOSINGS)
        return f"{opening}{body[0].upper()}{body[1:]}.{closing}"

    names = [f"T{1001 + number}" for number in range(len(topics))]
    return pd.DataFrame({"ticket": names, "text": [write(its_topics) for its_topics in topics]})
