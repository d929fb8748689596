"""What the page refuses."""

SENTENCES = {
    "bad-rule": "rule {number}: {detail}",
    "no-such-rule": "there is no rule {number}: the {count} rules count from 0.",
    "no-use-left": "rule {number}, {rule}, has no use left.",
    "no-match": "rule {number}, {rule}, applies nowhere in the string.",
    "bad-position": "rule {number}, {rule}, needs one of these positions: "
    "{positions:all}{more:True=, …|False=}.",
    "board-too-small": "its board shows at most {rules} rules, and strings of {letters} letters",
    "no-start-to-play": "its start is a pattern, so a player has no string to begin with",
    "answer-breaks": "the answer of {name} is wrong: {fault:wrong_start=it does not begin on the "
    "start|illegal_move=no rule makes one of its moves|over_limit=it goes over a limit|"
    "wrong_goal=it does not end on the goal} ({at}).",
    # Requests to the editor's server.
    "bad-request": "{detail}",
    "foreign-host": "this server answers only to 127.0.0.1 and localhost",
    "foreign-page": "this server answers only to its own page",
    "request-too-large": "this is over the page's {limit:MiB}. Use the command line.",
    "request-cut-short": "the request was cut short",
    "request-too-slow": "the request took too long to arrive",
}
