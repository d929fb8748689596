"""What is wrong with an answer, a key, a study or a request to generate."""

_ANSWER = 'a line looks like {{"name": "ex1", "answer": "abcab→abab→aab"}}.'

SENTENCES = {
    # Answers and keys.
    "answers-not-json": "for several levels, the answers must be JSON Lines: " + _ANSWER,
    "answer-not-an-object": "this is not an object: " + _ANSWER,
    "answer-lacks-key": '"{key}" is missing: ' + _ANSWER,
    "answer-too-large": "the answer holds a number or a nesting too large.",
    "repeated-name": 'several levels are named "{name}", and answers go by name.',
    "no-such-level": 'no level is named "{name}".',
    "no-such-answer": 'no answer is named "{name}".',
    "second-answer": 'a second answer for "{name}"; the first is at {first}. `score` takes '
    'several if each has its own "model" or "sample".',
    "bad-answer-label": '"{key}" must be a string or a number.',
    "bad-key-line": 'a line of a key is an object with a "name" and a "verdict".',
    "second-key-line": "a second line for {name}. Keep one.",
    "no-key-line": "has no line for {name}. Is it the key of another set?",
    "damaged-key-line": "the line for {name} is damaged.",
    "key-misfit": "the key does not fit {name}: {detail}.",
    "wrong-key": "the key is wrong. {detail}",
    # What a study's figures rest on.
    "unfinished-study": "The run was interrupted with {count:answer} still to mark.",
    "bad-lines": "{count:line} of the files could not be used.",
    "missing-replies": "Accuracy counts {count:answer} as wrong for being missing, doubled or "
    "unreadable.",
    "undecided-replies": "Accuracy counts {count:answer} as wrong that could be neither proved nor "
    "refuted in time.",
    "undecided-depths": "The depth of {count:task} was not proved in time; the share of shortest "
    "chains leaves such tasks out.",
    "undecided-moves-needed": "The mean of the moves needed leaves out {count:answer} for which "
    "time ran out, and is likely too low.",
    "uneven-samples": "{model} has {least} to {most} samples of a task, so pass@k stops at "
    "{least}.",
    # Requests to generate.
    "bad-range": "{text} is neither a number nor a rising range like 5..30.",
    "option-not-offered": "the {family} family has no --{option}.",
    "wishes-not-offered": "the {family} family has no --require, --choices, --goal-length or "
    "--max-length.",
    "unmet-by": "with --{option}, some levels could not meet --require. Leave one of them out.",
    "bad-size": "--{option} must be from 0 to {limit:,}.",
    "sed-is-leftmost": "a sed puzzle has `match: first`. Leave --match out.",
    "bad-split": "--split takes names and sizes, such as train=5000,test=500, and each name once.",
    "foreign-file": "is not from this run, and so is left as it is. Choose another folder.",
    "bad-count": "--count must be from 1 to {limit:,}.",
    "bad-steps": "--steps must be from 1 to {limit} for the {family} family.",
    "bad-share": "--{option} is a share, from 0 to 1.",
    "unsolvable-corridor": "an unsolvable corridor is plain to see, so the corridor family has no "
    "--unsolvable.",
    "rules-and-distractors": "in the chaining family, rules = steps + distractors. Give --rules "
    "or --distractors.",
    "bad-letters": "--letters takes two or more different letters, such as abcd.",
    "bad-rule-count": "a level of the {family} family has 1 to {limit:,} rules.",
    "too-few-rules": "a chaining task uses a new rule for each move: {steps} moves need {steps} "
    "--rules.",
    "no-rewrite-left": "--rules {rules} leaves no rewrite beside the distractors, reversal and "
    "swap.",
    "too-few-steps": "{steps} moves cannot use {rules} rules. Raise --distractors or lower "
    "--rules.",
    "nothing-generated": "found no new {family} level of exactly {steps:move} with these options "
    "in {attempts:,} attempts, so the request is impossible or nearly so. Ask for fewer levels, "
    "another depth, other letters or rules, or fewer conditions.",
}
