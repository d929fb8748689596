"""What is wrong with a level, a file or a command."""

_QUOTE = "A string that holds a space or a sign of the notation goes in double quotes."
_RULE = "A rule looks like ab→c or ab->c."

SENTENCES = {
    # The notation.
    "blank-rule": "a rule is blank. A rule looks like ab→c.",
    "several-rules": '"{text}" must be one rule, but holds "{sign}". ' + _QUOTE,
    "too-many-rules": "the level has more rules than the limit of {limit:,}.",
    "no-arrow": '"{text}" has no arrow. ' + _RULE,
    "second-arrow": '"{text}" has a second arrow. Put a comma between rules.',
    "open-limit": '"{text}" has no closing "]". A limit looks like bc→b[2].',
    "bad-limit": '"{text}" needs a whole number, 0 or more, as its limit, like bc→b[2].',
    "too-many-digits": "a number has more digits than the limit of {limit:,}.",
    "misplaced-limit": '"{text}" may have one limit, at its end. ' + _QUOTE,
    "two-strings": '"{text}" has two strings on one side. ' + _QUOTE,
    "bad-swap": '"{text}" is no swap: a swap has one letter on each side, like a⇔b. To rewrite '
    "both ways, write two rules, like ab→cd, cd→ab.",
    "not-one-string": '"{text}" is not one string. ' + _QUOTE,
    "not-a-chain": '"{text}" is not a chain like abcab→abab→aab. ' + _QUOTE,
    "stray-sign": 'stray "{sign}". To use it as a letter, put the whole string in double quotes, '
    'like "a{sign}b".',
    "open-quote": 'the string "{text}" has no closing quote.',
    "bad-escape": 'the string "{text}" has a bad escape. Write \\ as \\\\.',
    "half-character": "\\u{point:04x} is only half of a character.",
    "string-too-long": "a string has {letters:,} letters, and the limit is {limit:,}.",
    # Files.
    "unreadable": "cannot be read: {detail}.",
    "unwritable": "cannot be written: {detail}.",
    "not-bundled": "no such file or bundled level. These are bundled: {names:all}.",
    "empty-folder": "the folder holds no level files.",
    "no-level": "holds no level.",
    "archive": "this is a workbook, a document or an archive. Save it as CSV or plain text.",
    "binary": "the control character {character} is not text. If this is not binary data, name its "
    "encoding with --encoding, such as utf-16-le or iso-2022-jp.",
    "unknown-encoding": "these bytes are damaged, or not UTF-8, UTF-16, Shift_JIS or EUC-JP. Save "
    "it as UTF-8, or name its encoding with --encoding.",
    "doubtful-encoding": "this is read as {encoding}, but it could be cp1252 too. Name its "
    "encoding with --encoding.",
    "not-an-encoding": '"{name}" is not an encoding. Write one like utf-16-le or iso-2022-jp.',
    "file-too-large": "larger than the limit of {limit:MiB}. Write a large set as JSON Lines.",
    "damaged-encoding": "this is not valid {encoding}. Save it as UTF-8, or name its encoding with "
    "--encoding.",
    "unknown-format": '"{format}" is not a format. Choose from {formats:all}.',
    "undetected-format": 'no level found. Level text has the lines "rules: ab→c, c→ba", "start: '
    'abab" and "goal: cba". For another format, name it with --format.',
    "bad-match": 'match must be "any" or "first", not "{text}".',
    "bad-par": 'par must be a whole number of moves, not "{text}".',
    "newer-version": 'the level has format version "{found}", and this chainproof reads version '
    "{known}. Upgrade chainproof.",
    "misfit": "{name} does not fit the {format} format: {why}.",
    "unwritable-rule": "it has no way to write {rule}",
    "fixed-match": "there, rules always have match: {match}",
    "has-a-pattern": "its start or its goal is a pattern",
    "control-in-pattern": "a pattern holds a line break or another control character",
    "goal-not-empty": "its goal is not empty",
    "start-not-e": 'its start is not "e"',
    "not-a-word": "a string is empty, or holds a space or a full-width letter",
    "not-alphanumeric": "a string is empty, or holds more than letters and digits",
    "one-level-a-file": "{name} is left out: a {format} file holds one level.",
    # Level text.
    "shared-match": 'the "match:" in line {line} may be meant for this level too, or only for the '
    "first. Give each level its own.",
    "no-rules": "no rules follow. A rule looks like ab→c.",
    "second-field": 'a second "{field}:" line; the first is line {line}. Keep one.',
    "missing-field": 'the level has no {field}. Add a line like "{field}: {sample}" or '
    '"{japanese}：{sample}".',
    "doubtful-sign": '"{sign}" could be a letter or {meaning:limit=part of a limit, which is '
    "written like [2]|stop=a full stop|break=a line break|tag=part of a line break|arrow=part of "
    "the arrow|bullet=a bullet|remark=the start of a remark|rule=a bracket around the rule|"
    "rules=a bracket around the rules|empty=the empty string, which is written ε|quote=a "
    "quotation mark|power=a power, which must be written out|mark=part of the letter before it|"
    "needed=a sign of another notation, such as a wildcard or an anchor: a rule needs it, and "
    "nothing supplies it|written=a sign of another notation, such as a choice or a cost: a rule "
    "writes it, and nothing takes it}. If it is a letter, put its string in straight double "
    "quotes.",
    "sign-in-pattern": 'a pattern is taken as it stands, so "{sign}" is one of its letters. No '
    "rule has that letter: if it opens a quotation or a comment, remove that.",
    "continued-line": '"{text}" could be more of the line above. Join them, or put a blank line '
    "between.",
    "unknown-match-key": '"{text}" has an unknown key. Write "match: first".',
    "stray-rule": '"{text}" looks like a rule, but is not under "rules:". Move it there, or '
    "remove it.",
    # Misspelt keys.
    "misspelt-key": '"{key}" is an unknown key, one slip from "{meant}". Write "{meant}", or '
    "give a key of your own another name.",
    "key-without-colon": '"{key}" has no colon, so the line is not read. Write "{meant}: …".',
    # Documents.
    "unfinished": "the level was saved unfinished. Mend it in the editor, or delete its "
    '"unfinished_text".',
    "several-levels": "this text holds {count} levels, and there is room for one.",
    "answer-is-no-chain": '"{text}" is no chain, so it is kept as a remark. A chain looks like '
    "ab→b→c.",
    "saved-as-utf-8": "the file's encoding, {encoding}, cannot hold the edit, so it is saved as "
    "UTF-8.",
    "saved-afresh": "the {format} file cannot hold the edit as it stands, so it is written afresh "
    "as {instead}, with its keys and comments.",
    "not-carried": "the {format} file leaves out {keys:and}, first in {name}.",
    "last-comments-lost": "the comments below the last level are left out.",
    # JSON.
    "bad-json": "this is not valid JSON: {detail}.",
    "deep-json": "the JSON is nested too deeply.",
    "repeated-key": '"{key}" is given twice. Keep one.',
    "not-a-level": 'a level is an object with "rules", "start" and "goal", not {found}.',
    "json-type": "{type:string=a string|list=a list|object=an object|boolean=true or false|"
    "null=null|number=a number}",
    "missing-key": '"{key}" is missing.',
    "not-a-string": '"{key}" must be a string in quotes, not {found}.',
    "missing-rules": '"rules" is missing. Write it like "rules": ["ab→c", "c→ba[2]"].',
    "bad-rule-list": '"rules" must be a list of strings, like ["ab→c", "c→ba[2]"].',
    "mixed-widths": '"{letter}" is read as "{plain}" in a rule, but "start" and "goal" are '
    'literal. Write "{plain}" there, or put the sides of the rules in double quotes.',
    "bad-transitions": '"transitions" must be a list like [{{"src": "ab", "tgt": "c"}}].',
    "solution-as-level": "this is a sed puzzle's solution, not a level. Give it to `check` as the "
    "answer.",
    # Tables.
    "no-header": "no row names the columns. The first should be like: name,rules,start,goal",
    "missing-column": 'the table has no "{field}" column.',
    "repeated-column": 'the table has {count} "{field}" columns. Keep one.',
    "long-row": "the row has {cells} cells, and the header {columns}. Put a cell that holds "
    '"{delimiter}" in double quotes.',
    "bar-in-cell": 'the row has more cells than the header. Within a cell, write "|" as "\\|".',
    "short-row": 'the row ends before its "{field}" cell.',
    "open-cell": "a quote opens a cell of this row, and is never closed.",
    "row-without-ends": "the row has no start and no goal. Write ε for an empty string.",
    "row-without-rules": "the row has no rules. Each row needs its own.",
    "spoiled-cell": 'a spreadsheet has turned a string into "{text}". Format the column as text.',
    # Contest inputs and Sokoban boards.
    "bad-noip-line": '"{text}" is not two strings. NOIP has START GOAL, then LHS RHS lines.',
    "bad-advent-line": '"{text}" is not a replacement like H => HO.',
    "no-advent-goal": "the goal is missing: it comes last, after the replacements and a blank "
    "line.",
    "sizes-line": '"{text}" could be the start and the goal, or a line of sizes. NOIP has START '
    "GOAL, then LHS RHS lines. If these are letters, write the level as level text.",
    "no-advent-start": 'this format starts from "e", which no rule rewrites. To name the start, '
    'write level text, with the lines "rules:", "start:" and "goal:".',
    "doubtful-word": '"{text}" could be letters, the empty string or a sign of another notation. '
    "This format has no quotes to say which, so write the level as level text.",
    "no-board": "holds no Sokoban board. A row looks like #@$  .#",
    "bad-board-sign": "{sign!r} is not an XSB sign. They are # @ + $ * . and space.",
    "piece-count": "a corridor has exactly one {piece}, and this board has {count}.",
    "open-wall": "the wall is open beside this cell.",
    "walled-off": "a wall parts this from the player.",
    "not-a-corridor": "only a corridor, one cell wide and straight, is a string-rewriting level.",
    "corridor-too-long": "the corridor is longer than the limit of {limit:,} cells.",
    "no-board-for-level": "{name} is not a one-box corridor, so XSB cannot hold it.",
    # Commands and their options.
    "not-one-level": "holds {count} levels, and this command takes one. Pick it by its name, as in "
    "SOURCE#NAME.",
    "unknown-level-name": 'no level is named "{name}". Choose from {names:or}.',
    "name-of-several": '{count} levels are named "{name}". Rename all but one.',
    "text-not-one-level": "the text holds {count} levels. Use load() for a set.",
    "source-and-rules": "give a SOURCE, or --rules, --start and --goal, but not both.",
    "no-source": "give a SOURCE such as blockll/20, or all of --rules, --start and --goal.",
    "source-or-fuzz": "give either a SOURCE or --fuzz N.",
    "one-witness": "one witness is too few. Add an --engine or --against.",
    "svg-of-several": "--svg draws one level, and the sources hold several.",
    "stdin-twice": "only one of the files can come from standard input.",
    "file-named-twice": "is named for two purposes. Choose another file.",
    "file-in-source": "is one of the files that are read from {source}. Choose another file.",
    "picture-too-large": "the chain has more letters than a picture's limit of {limit:,}.",
    "no-folder": "its folder does not exist.",
    "no-certificates": "this folder holds no certificate (*.json).",
    "not-a-regular-file": "is not a regular file, so no run can resume in it.",
    "file-in-use": "another run is writing to it.",
    "no-lock": "it cannot be locked against other runs ({detail}). Choose a file on a local disk.",
    "foreign-line": "this line is not from a run with the same input and options, so the file is "
    "left as it is. Remove it, or choose another file.",
    "formula-over-budget": "the formula for {name} with --steps {steps} would not fit in "
    "{limit:MiB} of memory. Lower --steps, or raise --max-memory.",
    "solver-has-no-model": 'the solver says "{answer}", so it has no model to read.',
    "no-model": "holds no model. Give a SAT solver's v lines, or an SMT solver's model: z3 prints "
    "it with -model, and cvc5 with --dump-models.",
    "wrong-model": "this model spells no chain of {name}: {detail}. Give the level and the --steps "
    "that the formula was written for.",
    "formats-of-solvers": "give one format for all the solvers, or one for each --against.",
    "bad-command": "{detail} in {command!r}.",
    "empty-command": "the command is empty. Write one like 'python solver.py {{}}'.",
    "no-such-program": "{program!r} is not a program that can be run.",
    "bad-plot-name": "a plot's name ends in {suffixes:all}.",
}
