"""What the page refuses."""

SENTENCES = {
    "bad-rule": "rule {number}: {detail}",
    "no-such-rule": "there is no rule {number}: the {count} rules count from 0.",
    "no-use-left": "rule {number}, {rule}, has no use left.",
    "no-match": "rule {number}, {rule}, applies nowhere in the string.",
    "bad-position": "rule {number}, {rule}, needs one of these positions: "
    "{positions:all}{more:True=, …|False=}.",
}
