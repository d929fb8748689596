"""The Japanese sentence of every cause."""

_QUOTE = "空白や記法の記号を含む文字列は、二重引用符で囲んでください。"
_RULE = "規則は ab→c または ab->c のように書きます。"
_SUBJECT = "{direction:forward=作れる文字列|backward=目的文字列に至る文字列}"
_TARGET = "{direction:forward=目的文字列|backward=元文字列}"
_ENDS = "（元文字列は {start:,}、目的文字列は {goal:,}）"
_WAY = "{way:raise=増やす|lower=減らす}"

# Values that are English words, among them the messages of Python's JSON reader.
TERMS = {
    "name": "名前",
    "rules": "変換規則",
    "start": "元文字列",
    "goal": "目的文字列",
    "start_pattern": "元パターン",
    "goal_pattern": "目的パターン",
    "match": "一致のしかた",
    "format_version": "形式のバージョン",
    "par": "想定手数",
    "answer": "答え",
    "player": "プレイヤー",
    "box": "箱",
    "goal square": "ゴール",
    "expecting value": "値がありません",
    "expecting ',' delimiter": "カンマか閉じ括弧がありません",
    "expecting ':' delimiter": "コロンがありません",
    "expecting property name enclosed in double quotes": "二重引用符で囲んだキーがありません",
    "unterminated string": "文字列が閉じていません",
    "invalid control character": "文字列の中に改行か制御文字があります",
    "invalid \\escape": "エスケープが正しくありません",
    "invalid \\uXXXX escape": "エスケープが正しくありません",
    "illegal trailing comma before end of object": "最後のカンマが余分です",
    "illegal trailing comma before end of array": "最後のカンマが余分です",
    "extra data": "後ろに余分なものがあります",
}

# A trait is a phrase that can stand before a noun: 「ab を含む」もの.
_VERDICTS = {
    "start-is-goal": "元文字列と目的文字列が同じです",
    "no-shorter-chain": "{steps:,} 手未満の手順はありません",
    "bounded": "{steps:,} 手未満の手順はありません。それより長い手順はあるかもしれません",
    "no-usable-rule": "使える規則がありません",
    "start-is-stuck": "元文字列を変えられる手がありません",
    "goal-is-isolated": "目的文字列に至る手がありません",
    "closed-ahead": "元文字列から作れる文字列は {strings:,} 通りだけで、"
    "目的文字列はその中にありません",
    "closed-behind": "目的文字列に至る文字列は {strings:,} 通りだけで、"
    "元文字列はその中にありません",
    "dead-end": "{steps:,} 手未満の手順はなく、その手数に届く前に必ず行き詰まります",
    "dead-end-in-every-image": "反転や文字の入れ替えをどう使っても行き詰まります",
    "dead-end-without-limits": "回数制限がなくても行き詰まります",
    "missing-letter": "目的文字列には {letter} が必要ですが、元文字列になく、どの手でも作れません",
    "wrong-end": "作れる文字列はすべて {letters:or} で{end:start=始まり|end=終わり|"
    "both=始まって終わり}ますが、目的文字列は違います",
    "parity": "どの規則でも{quantity}は{remainder:0=偶数|1=奇数}のままですが、"
    "目的文字列では {goal:,} です",
    "remainder": "どの規則でも{quantity}を {modulus} で割った余りは {remainder} のままですが、"
    "目的文字列では {goal:,} です",
    "one-way": f"{{quantity}}を{_WAY}規則がありません{_ENDS}",
    "out-of-reach": f"{{quantity}}を{_WAY}ことができるのは {{room:,}} までです{_ENDS}",
    "no-whole-uses": "各規則を何回ずつ使っても、文字{pairs:True=、隣り合う 2 文字、両端|False=}の"
    "個数が目的文字列と合いません",
    "counts-end-the-search": "{direction:forward=元文字列からどう進んでも|backward=目的文字列から"
    "どう戻っても}、行き止まりになるか、文字とその並びの個数を"
    "{direction:forward=目的|backward=元}文字列に合わせられない文字列になります",
    "shared-trait": f"{_SUBJECT}はすべて「{{trait}}」ものですが、{_TARGET}は違います",
    "excluded-trait": f"{_SUBJECT}に「{{trait}}」ものはありませんが、{_TARGET}はそうです",
    "automaton": f"{{states}} 状態のオートマトンが{_SUBJECT}をすべて受理しますが、"
    f"{_TARGET}は受理しません",
    "automaton-excludes": f"{_SUBJECT}に「{{trait}}」ものがないことを {{states}} 状態の"
    f"オートマトンが示しますが、{_TARGET}はそうです",
    "scores": "{states:,} 状態の重み付きオートマトンが各文字列に与える点数は、どの手でも"
    "{direction:forward=下がり|backward=上がり}ませんが、目的文字列の点数は元文字列より"
    "{direction:forward=低い|backward=高い}です",
    "normal-forms": "{merged:True=入れ替えでつながる文字を同じものとみなし、|False=}{rules:and} で"
    "できるだけ簡約すると、作れる文字列はすべて {starts:or} になりますが、"
    "目的文字列は {goal} になります",
    "no-such-beginning": "{string} で始まる文字列は作れないことを部分語反転が示しますが、"
    "目的文字列はそう始まります",
    "no-parse": "規則{direction:forward=|backward=を逆向きにしたもの}は文脈自由文法で、"
    "{direction:forward=元文字列から目的文字列|backward=目的文字列から元文字列}を導けません",
    "stages-never-meet": "どの手順も {rules:and} を先に使う形にできますが、そうして作れる"
    "どの文字列からも、残りの規則では目的文字列に至りません",
    "length-bound": "{why}ため、最短の手順は {steps:,} 手以内のはずですが、そのような手順は"
    "ありません",
    "length": "長さ",
    "letter-count": "文字 {letters:and} の個数{together:True=の合計|False=}",
    "weighted-count": "式 {terms:sum} の値",
    "starts-with": "{string} で始まる",
    "ends-in": "{string} で終わる",
    "contains": "{string} を含む",
    "matches": "{pattern} に一致する",
    "never-appears": "文字 {letters:and} は決して現れないため、それを必要とする規則は使えません",
    "all-limited": "すべての置換に回数制限がある",
    "steady-length": "回数制限のない置換はどれも文字列を{way:lower=短く|raise=長く}する",
    "steady-weight": "重みを {weights:all} とすると、回数制限のない置換はどれも合計を" + _WAY,
}

_AT = "パターンの {column} 文字目："
_AS_LETTER = "文字として使うには \\{sign} と書きます。"
_EVERY_END = (
    "（元文字列はすべて {start:,} {way:raise=以下|lower=以上}、"
    "目的文字列はすべて {goal:,} {way:raise=以上|lower=以下}）"
)

_PATTERNS = {
    "pattern-unclosed": _AT + "「{sign}」に閉じる「{closing}」がありません。" + _AS_LETTER,
    "pattern-stray-sign": _AT + "余分な「{sign}」があります。" + _AS_LETTER,
    "pattern-anchor": _AT + "パターンは常に文字列全体と照合されるので、「{sign}」は要りません。"
    "文字として使うには \\{sign} と書きます。",
    "pattern-nothing-to-repeat": _AT + "「{text}」の前に繰り返すものがありません。"
    "任意の文字列は .* です。" + _AS_LETTER,
    "pattern-repeated-twice": _AT + "「{text}」は繰り返しが 2 つ続いています。繰り返しを"
    "繰り返すには、(a+)? のように括弧で囲んでください。",
    "pattern-bad-count": _AT + "回数は {{2}}、{{2,}}、{{2,5}} のように、小さい数を先に書きます。"
    "文字として使うには \\{{ と書きます。",
    "pattern-range": _AT + "「{text}」のような範囲は使えません。[abc] のように文字を並べて"
    "ください。ハイフンを文字として使うには \\- と書きます。",
    "pattern-unsupported": _AT + "「{text}」は使えません。使えるのは、文字、.、[ab]、[^a]、括弧、"
    "|、*、+、?、{{n}}、{{n,}}、{{n,m}} と、記号の前の \\ です。",
    "pattern-too-large": "パターンが大きすぎます。{what:characters=文字数|depth=括弧の深さ|"
    "letters=回数を展開した文字数|states=オートマトンの状態数|transitions=オートマトンの遷移数}が"
    "上限（{limit:,}）を超えています。",
    "string-and-pattern": "{end:term}が文字列とパターンの両方で書かれています。"
    "どちらかにしてください。",
    "sign-in-pattern": "パターンは書いたとおりに読まれるため、「{sign}」も文字になりますが、"
    "どの規則にもありません。引用符やコメントのつもりなら、削除してください。",
    "takes-no-patterns": "{what} は、パターンを含む問題を扱えません",
    "has-a-pattern": "元文字列か目的文字列がパターンです",
    "control-in-pattern": "パターンに改行などの制御文字があります",
    "matches-nothing": "この問題の文字からなる文字列で、{end:term}のパターンに一致するものは"
    "ありません",
    "closed-without-targets": f"{_SUBJECT}は {{strings:,}} 通りだけで、"
    f"{_TARGET}はその中に 1 つもありません",
    "trait-of-no-target": f"{_SUBJECT}はすべて「{{trait}}」ものですが、{_TARGET}はどれも違います",
    "trait-of-every-target": f"{_SUBJECT}に「{{trait}}」ものはありませんが、"
    f"{_TARGET}はすべてそうです",
    "automaton-without-targets": f"{{states}} 状態のオートマトンが{_SUBJECT}をすべて受理しますが、"
    f"{_TARGET}は 1 つも受理しません",
    "missing-letters": "どの目的文字列にも {letters:or} が必要ですが、どの元文字列にもなく、"
    "どの手でも作れません",
    "remainders-differ": "どの規則でも{quantity}を {modulus} で割った余りは変わりませんが、"
    "元文字列では {starts:or}、目的文字列では {goals:or} です",
    "joint-remainders": "どの規則でも{quantities:and}を {modulus} で割った余りは変わりませんが、"
    "それがすべて元文字列と同じになる目的文字列はありません",
    "one-way-for-all": f"{{quantity}}を{_WAY}規則がありません{_EVERY_END}",
    "out-of-reach-for-all": f"{{quantity}}を{_WAY}ことができるのは {{room:,}} までです{_EVERY_END}",
    "reads-as-pattern": "パターンのつもりなら、「{end} pattern:」（JSON では {end}_pattern）と"
    "書いてください。",
    "try-goal-pattern": "目的文字列の {signs:and} は、どの規則でも作れない文字です。"
    "パターンのつもりなら、パターンに切り替えてください",
}

_STOPS = {
    "out-of-time": "時間切れです",
    "out-of-memory": "メモリが足りません（{limit:MiB}）",
    "interrupted": "中断しました",
    "no-progress": "どの手法でもこれ以上は進めません",
    "too-large": "{technique} のメモリが足りません",
    "formula-too-large": "{steps:,} 手の {logic} 論理式はメモリに収まりません",
    "gave-up": "{technique} が断念しました（{detail}）",
    "crashed": "{technique} が異常終了しました（{detail}）",
    "evidence-rejected": "{technique} の証拠を検査器が却下しました（{detail}）",
    "false-finding": "{technique} の結果は誤りです（{detail}）",
    "not-taken": "{technique} は、{features:and} を含む問題を扱えません",
    "no-such-technique": "{name!r} という手法はありません。次から選んでください：{names:all}",
    "check-out-of-time": "検査が時間切れになりました",
    "check-out-of-memory": "検査には {limit:MiB} を超えるメモリが必要です",
    "internal-fault": "内部エラー：{detail}",
    "other": "エラー：{detail}",
}

_NOTATION = {
    "blank-rule": "空の規則があります。" + _RULE,
    "several-rules": "「{text}」は 1 つの規則のはずですが、「{sign}」を含んでいます。" + _QUOTE,
    "too-many-rules": "規則の数が上限（{limit:,} 個）を超えています。",
    "no-arrow": "「{text}」に矢印がありません。" + _RULE,
    "second-arrow": "「{text}」に矢印が 2 つあります。規則の間には「、」を入れてください。",
    "open-limit": "「{text}」に閉じる「]」がありません。回数制限は bc→b[2] のように書きます。",
    "bad-limit": "「{text}」の回数制限は、bc→b[2] のように 0 以上の整数にしてください。",
    "too-many-digits": "数の桁数が上限の {limit:,} 桁を超えています。",
    "misplaced-limit": "「{text}」の回数制限は、末尾に 1 つだけ書けます。" + _QUOTE,
    "two-strings": "「{text}」の片側に文字列が 2 つあります。" + _QUOTE,
    "bad-swap": "「{text}」は入れ替えになりません。入れ替えは a⇔b のように両辺が 1 文字です。"
    "両方向に置換するには、ab→cd、cd→ab のように規則を 2 つ書いてください。",
    "not-one-string": "「{text}」は 1 つの文字列ではありません。" + _QUOTE,
    "not-a-chain": "「{text}」は abcab→abab→aab のような手順ではありません。" + _QUOTE,
    "stray-sign": '余分な「{sign}」があります。文字として使うには、"a{sign}b" のように文字列全体を'
    "二重引用符で囲んでください。",
    "open-quote": "文字列「{text}」の引用符が閉じていません。",
    "bad-escape": "文字列「{text}」のエスケープが正しくありません。\\ は \\\\ と書きます。",
    "half-character": "\\u{point:04x} は文字の半分だけです。",
    "string-too-long": "文字列の長さ（{letters:,} 文字）が上限（{limit:,} 文字）を超えています。",
}

_FILES = {
    "unreadable": "読み込めません（{detail}）。",
    "not-bundled": "そのようなファイルも例題もありません。例題：{names:all}",
    "empty-folder": "フォルダーに問題のファイルがありません。",
    "no-level": "問題がありません。",
    "archive": "これはブック、文書、またはアーカイブです。CSV かテキストで保存してください。",
    "binary": "制御文字 {character} はテキストに使えません。バイナリデータでなければ、"
    "--encoding で utf-16-le や iso-2022-jp などの文字コードを指定してください。",
    "unknown-encoding": "データが壊れているか、文字コードが UTF-8、UTF-16、Shift_JIS、EUC-JP の"
    "どれでもありません。UTF-8 で保存するか、--encoding で文字コードを指定してください。",
    "doubtful-encoding": "{encoding} として読みましたが、cp1252 の可能性もあります。"
    "--encoding で文字コードを指定してください。",
    "not-an-encoding": "「{name}」という文字コードはありません。"
    "utf-16-le や iso-2022-jp のように書きます。",
    "file-too-large": "上限（{limit:MiB}）を超えています。"
    "大きな問題集は JSON Lines にしてください。",
    "damaged-encoding": "正しい {encoding} ではありません。"
    "UTF-8 で保存するか、--encoding で文字コードを指定してください。",
    "unknown-format": "「{format}」という形式はありません。{formats:all} から選んでください。",
    "undetected-format": "問題が見つかりません。「変換規則：ab→c、c→ba」「元文字列：abab」"
    "「目的文字列：cba」の 3 行を書いてください。",
    "bad-match": "match は「{text}」ではなく、any か first にしてください。",
    "bad-par": "想定手数「{text}」は 0 以上の整数にしてください。",
    "newer-version": "この問題の形式はバージョン {found} ですが、この chainproof が読めるのは"
    "バージョン {known} です。chainproof を更新してください。",
    "misfit": "{name} は {format} 形式では書けません。{why}。",
    "unwritable-rule": "{rule} を書く方法がありません",
    "fixed-match": "この形式の規則は常に match: {match} です",
    "goal-not-empty": "目的文字列が空ではありません",
    "start-not-e": "元文字列が「e」ではありません",
    "not-a-word": "空の文字列か、空白や全角文字を含む文字列があります",
    "not-alphanumeric": "空の文字列か、英数字以外を含む文字列があります",
    "one-level-a-file": "{format} 形式のファイルには 1 問しか入らないため、{name} は書けません。",
    # Saving.
    "unfinished": "この問題は書きかけのまま保存されています。テキストを直してください。",
    "several-levels": "このテキストには問題が {count} 問ありますが、ここに書けるのは 1 問です。",
    "answer-is-no-chain": "「{text}」は手順ではないため、メモとして残します。手順は ab→b→c のように"
    "書きます。",
    "saved-as-utf-8": "文字コード {encoding} では編集内容を表せないため、UTF-8 で保存しました。",
    "saved-afresh": "元の {format} ファイルには編集内容をそのまま書けないため、キーとコメントを"
    "残して {instead} 形式で書き直しました。",
    "not-carried": "{format} 形式には {keys:and} を書けないため、省きました（最初は {name}）。",
    "last-comments-lost": "最後の問題より下のコメントは省きました。",
    # Level text.
    "misspelt-key": "「{key}」というキーはありません。「{meant}」（{meant:term}）の書き間違いなら"
    "直してください。独自のキーなら、別の名前にしてください。",
    "key-without-colon": "「{key}」の後にコロンがないため、この行は読まれません。"
    "「{key}：…」と書いてください。",
    "shared-match": "{line} 行目の「match:」が、最初の問題だけのものか、この問題にも当てはまるのか"
    "分かりません。問題ごとに書いてください。",
    "no-rules": "規則が書かれていません。" + _RULE,
    "second-field": "「{field:term}」の行が 2 つあります（1 つ目は {line} 行目）。"
    "1 つにしてください。",
    "missing-field": "{japanese}がありません。「{japanese}：{sample}」のような行を足してください。",
    "doubtful-sign": "「{sign}」が文字なのか、{meaning:limit=回数制限（[2] と書きます）の一部|"
    "stop=句点|break=改行|tag=改行の一部|arrow=矢印の一部|bullet=箇条書きの記号|remark=注釈の始まり|"
    "rule=規則を囲む括弧|rules=規則全体を囲む括弧|empty=空の文字列（ε と書きます）|quote=引用符|"
    "power=累乗（文字を並べて書きます）|mark=直前の文字の一部|"
    "needed=ワイルドカードなど別の記法の記号（規則が必要としますが、どこからも現れません）|"
    "written=選択肢やコストなど別の記法の記号（規則が書き込みますが、どこでも使われません）}"
    'なのか分かりません。文字なら、その文字列を " で囲んでください。',
    "continued-line": "「{text}」は前の行の続きかもしれません。1 行につなげるか、間に空行を"
    "入れてください。",
    "unknown-match-key": "「{text}」のキーが分かりません。「match: first」と書いてください。",
    "stray-rule": "「{text}」は規則のようですが、「変換規則：」の下にありません。そこへ移すか、"
    "削除してください。",
    # JSON.
    "bad-json": "正しい JSON ではありません（{detail:term}）。",
    "deep-json": "JSON の入れ子が深すぎます。",
    "repeated-key": "「{key}」が 2 つあります。1 つにしてください。",
    "not-a-level": '問題は{found}ではなく、"rules"、"start"、"goal" を持つオブジェクトです。',
    "json-type": "{type:string=文字列|list=リスト|object=オブジェクト|boolean=真偽値|"
    "null= null |number=数値}",
    "missing-key": "「{key}」がありません。",
    "not-a-string": "「{key}」は{found}ではなく、引用符で囲んだ文字列にしてください。",
    "missing-rules": '「rules」がありません。"rules": ["ab→c", "c→ba[2]"] のように書いてください。',
    "bad-rule-list": '「rules」は ["ab→c", "c→ba[2]"] のような文字列のリストにしてください。',
    "mixed-widths": "規則の中の「{letter}」は「{plain}」として読まれますが、start と goal は"
    "書いたとおりに読まれます。そちらを「{plain}」にするか、規則の両辺を二重引用符で"
    "囲んでください。",
    "bad-transitions": '「transitions」は [{{"src": "ab", "tgt": "c"}}] のようなリストに'
    "してください。",
    "solution-as-level": "これは問題ではなく、sed パズルの解答です。",
    # Tables.
    "no-header": "列名の行がありません。1 行目は name,rules,start,goal のようにしてください。",
    "missing-column": "表に「{field:term}」の列がありません。",
    "repeated-column": "表に「{field:term}」の列が {count} つあります。1 つにしてください。",
    "long-row": "この行のセルは {cells} 個ですが、列名は {columns} 個です。「{delimiter}」を含む"
    "セルは二重引用符で囲んでください。",
    "bar-in-cell": "この行のセルが列名より多くなっています。セルの中の「|」は「\\|」と書きます。",
    "short-row": "この行は「{field:term}」のセルの前で終わっています。",
    "open-cell": "この行のセルの引用符が閉じていません。",
    "row-without-ends": "この行には元文字列も目的文字列もありません。空の文字列は ε と書きます。",
    "row-without-rules": "この行には規則がありません。規則は行ごとに必要です。",
    "spoiled-cell": "表計算ソフトが文字列を「{text}」に変えています。列の書式を文字列に"
    "してください。",
    # Contest inputs and Sokoban boards.
    "bad-noip-line": "「{text}」は 2 つの文字列ではありません。NOIP 形式は、1 行目が元文字列と"
    "目的文字列、以降が規則の左辺と右辺です。",
    "bad-advent-line": "「{text}」は H => HO のような置換ではありません。",
    "no-advent-goal": "目的文字列がありません。置換の後に空行を置き、最後に書いてください。",
    "sizes-line": "「{text}」が元文字列と目的文字列なのか、個数の行なのか分かりません。"
    "文字なら、問題をテキスト形式で書いてください。",
    "no-advent-start": "この形式の元文字列は「e」ですが、それを書き換える規則がありません。"
    "元文字列を指定するには、問題をテキスト形式で書いてください。",
    "doubtful-word": "「{text}」が文字なのか、空の文字列や別の記法の記号なのか分かりません。"
    "この形式には引用符がないため、問題をテキスト形式で書いてください。",
    "no-board": "倉庫番の盤面がありません。行は #@$  .# のように書きます。",
    "bad-board-sign": "「{sign}」は XSB の記号ではありません。記号は # @ + $ * . と空白です。",
    "piece-count": "通路の{piece:term}は 1 つだけですが、この盤面には {count} 個あります。",
    "open-wall": "このマスの横の壁が開いています。",
    "walled-off": "ここはプレイヤーと壁で隔てられています。",
    "not-a-corridor": "問題にできるのは、幅 1 マスのまっすぐな通路だけです。",
    "corridor-too-long": "通路の長さが上限（{limit:,} マス）を超えています。",
    "no-board-for-level": "{name} は箱が 1 つの通路ではないため、XSB では書けません。",
}

_EDITOR = {
    "bad-rule": "規則 {number} が正しくありません。入れ替えは両辺が 1 文字で、"
    "反転に両辺はありません。",
    "board-too-small": "盤面に表示できるのは、規則 {rules} 個、文字列 {letters} 文字までです",
    "no-start-to-play": "元文字列がパターンのため、プレイを始める文字列がありません",
    "answer-breaks": "{name} の答えが正しくありません。{fault:wrong_start=元文字列から"
    "始まっていません|illegal_move=どの規則でもできない手があります|over_limit=回数制限を"
    "超えています|wrong_goal=目的文字列で終わっていません}（{at}）。",
    "bad-request": "ページからの要求が正しくありません（{detail}）。"
    "ページを再読み込みしてください。",
    "foreign-host": "このサーバーは 127.0.0.1 と localhost にだけ応答します",
    "foreign-page": "このサーバーは自身のページにだけ応答します",
    "request-too-large": "エディターの上限（{limit:MiB}）を超えています。"
    "コマンドラインを使ってください。",
    "request-cut-short": "要求が途中で切れました",
    "request-too-slow": "要求が時間内に届きませんでした",
}

_INTENDED = "{source:par=想定手数|answer=想定した答え}（{intended} 手）"
_THAT_RULE = "規則 {number}（{rule}）"
_AIM = "{steps:,} 手の想定手順は{aim:shortest=最短|unique=唯一の最短手順}"

_DESIGN = {
    "ambiguous-pair": "「{name}」という問題が {count} 問ありますが、diff は名前で対応をとります。",
    "cannot-be-solved": "この問題は解けません：{why}",
    "intended-answer-wrong": "想定した答えが正しくありません：{detail}",
    "shortcut": _INTENDED + "より短い {steps:,} 手の抜け道があります：{chain}",
    "shortened": "{before:,} 手だった問題が {steps} 手になりました：{chain}（{edits:all}）。"
    "意図どおりなら、想定手数を書いてください",
    "par-too-low": _INTENDED + "では足りません。{steps:,} 手未満の手順はありません",
    "bypass": "必須の規則 {rule} を使わずに解けます：{chain}",
    "no-rule-to-use": "必須規則の {rule} は、この問題の規則にありません",
    "whether-bypass": "必須の規則 {rule} を使わずに解けるかどうか",
    "doubtful-key": "{place} の箇所：{detail}",
    "duplicate-level": "文字の付け替えと左右反転を除けば、「{of}」と同じ問題です",
    "rival-solutions": "順序以外も異なる最短手順が 2 つあります：{one} と {other}",
    "only-reordered": "互いに干渉しない手の順序が違うだけです",
    "never-fires": _THAT_RULE + "を使える局面はありません",
    "rule-optional": _THAT_RULE + "は使わなくても解けます",
    "rule-needed": _THAT_RULE + "はどの解にも必要です",
    "limit-is-least": _THAT_RULE + "の回数制限は、これ以上下げられません",
    "limit-can-fall": _THAT_RULE + "の回数制限は、ほかを変えなければ {least} まで下げられます",
    "one-at-a-time": "不要な規則と最小の回数制限は、1 つずつ調べたものです。"
    "同時に従うと解けなくなることがあります",
    "solution-count": "{steps:,} 手の最短手順が {count:,} 通りあります",
    "about-measures": "これは計測値で、人による評価ではありません。"
    "~ は標本による値か、未証明の値です。",
    "not-with-patterns": "{question}（パターンを含む問題では判定できません）",
    "whether-solvable": "解けるかどうか：{why}",
    "whether-shortcut": _INTENDED + "より短い抜け道があるかどうか",
    "whether-shortened": "編集で手数が短くなったかどうか",
    "whether-par-reached": _INTENDED + "で解けるかどうか",
    "whether-unique": "最短手順が、順序の違いを除いて 1 つかどうか",
    "whether-fires": _THAT_RULE + "を使える局面があるかどうか",
    "whether-needed": _THAT_RULE + "がどの解にも必要かどうか",
    "least-limit-between": _THAT_RULE + "の最小の回数制限（{low} 以上 {high} 以下）",
    "how-many-solutions": "最短手順が何通りあるか",
    "questions-left-open": "{names:and} に未確定の項目が残りました。"
    "--timeout を 60 などに延ばすと確定するかもしれません。",
    "exported-unsolvable": "「{name}」は解けません：{why}",
    "par-not-proved": "「{name}」は最短手数が証明できないため、想定手数を付けません：{why}",
    "unknown-requirement": "「{word}」は要件にできません。{known:and} から選んでください。",
    "git-failed": "--staged と --since に必要な git が失敗しました：{detail}",
    "unknown-revision": "git に「{revision}」というコミットはありません。",
    "nothing-staged": "git にないファイルです。git add するか、--staged を外してください。",
    "endless-pattern": "{end:start=元|goal=目的}パターンに合う文字列が無限にあります。"
    "* や + の代わりに {{1,6}} のような回数を書いてください。",
    "none-is-harder": "両端の組 {pairs:,} 通りのうち、これより難しいものはありません",
    "no-pair-will-do": "両端の組 {pairs:,} 通りのうち、条件を満たして解けるものはありません",
    "harder-may-exist": "もっと難しい問題があるかもしれません。{stop}",
    "none-found": "問題は見つかりませんでしたが、ないとは限りません。{stop}",
    "no-harder-start": "{letters:,} 文字までに、これより難しい元文字列はありません",
    "outside-repository": "この git リポジトリの外を指しているため、どの版も記録されていません。",
    "nothing-intended": "「{name}」には答えも想定手数もありません。どちらかを書いてください。",
    "cannot-keep-answer": "「{name}」の答えは正しくないため、どう変更しても残せません：{detail}",
    "par-is-not-the-answers": "想定手数（{par} 手）が答えの手数と違います。こちらも直してください",
    "par-out-of-reach": "想定手数（{steps} 手）以内の手順がありません",
    "tight-already": _AIM + "です。変更は要りません",
    "fewest-limits": f"回数制限を最少 {{count:,}} か所下げると、{_AIM}になります",
    "fewest-edits": f"回数制限だけでは足りません。最少 {{count:,}} か所の変更で、{_AIM}になります",
    "limits-cannot": f"回数制限を下げても、{_AIM}になりません",
    "edits-cannot": "回数制限を下げても、規則の前後に {letters} 文字ずつまで足しても、"
    f"{_AIM}になりません",
    "context-undecided": "回数制限だけではふさげず、規則に文字を足せばふさげるかは未確定です。"
    "{stop}",
    "with-must-use": "{rules:or} を使わない解を残さないことも、条件に含みます",
    "bypass-stays": "{edits:limits=回数制限を下げても|any=回数制限を下げても規則に文字を足しても}、"
    "{rules:and} がどの解にも必要な問題にはなりません",
    "fewer-may-do": "この変更で足りますが、最少とは限りません。{stop}",
    "no-such-rule": "規則 {number} はありません。{count} 個の規則は 0 から数えます。",
    "no-use-left": _THAT_RULE + "はもう使えません。",
    "no-match": _THAT_RULE + "を使える場所がありません。",
    "bad-position": _THAT_RULE + "を使える位置は {positions:all}{more:True= など|False= }です。",
}

_CLAIM = "{witness} は {steps:,} 手の手順{shown:True=を示しました|False=があるとしました}が、"

_PROOFS = {
    "from-key": "正解表によります",
    "verified-chain": "{name} には {steps:,} 手の{shortest:True=最短|False=}手順があります"
    "{kind:aside}",
    "verified-bound": "{name} に {steps:,} 手以内の手順はありません{kind:aside}",
    "verified-unsolvable": "{name} は解けません{kind:aside}",
    "rejected": "却下しました：{detail}",
    "lean-untaken": "Lean の検査器が扱わない証拠です：{detail}",
    "lean-building": "Lean の検査器を {folder} にビルドしています。初回だけ数分かかります。",
    "lean-unfinished": "Lean の検査器のビルドが終わりませんでした（{why}）。次回は続きから始めます",
    "no-verdict": "判定は未確定です",
    "certificate-unwritable": "書き出せません（{detail}）",
    "no-proof": "検査できる証明が見つかりませんでした：{why}",
    "chain-denied": _CLAIM + "{denier} は手順がないとしています",
    "chain-too-short": _CLAIM + "{denier} は {bound:,} 手未満の手順はないとしています",
    "witness-at-fault": "{witness} の誤り：{detail}",
}

_COMMANDS = {
    "missing-extra": "{purpose} には追加機能「{extra}」が必要です。chainproof のクローンで "
    'pip install ".[{extra}]" を実行してください。',
    "no-lean": "--lean には Lean 4.33 が必要です（PATH に `lake` があること）。"
    "`conda install -c conda-forge lean4=4.33` または elan でインストールしてください。",
    "lean-build-failed": "Lean の検査器をビルドできません（{detail}）。"
    "Lean 4.33 と、ユーザーのキャッシュの空きが必要です。",
    "port-in-use": "ポート {port} は使用中です。--port で別のものを選んでください。",
    "port-barred": "ポート {port} は使えません（{detail}）。--port で別のものを選んでください。",
    "no-scheduler": "{address} の Dask スケジューラーが応答しません（{detail}）。"
    "アドレスは tcp://127.0.0.1:8786 のように書きます。",
    "cluster-lost": "{address} の Dask クラスターとの接続が切れました。",
    "cluster-lacks-chainproof": "{node} で chainproof {version} を読み込めません（{detail}）。"
    "そちらにもインストールしてください。",
    "cluster-version": "{node} の chainproof は {found} で、こちらは {version} です。"
    "同じバージョンにしてください。",
    "unwritable": "書き込めません（{detail}）。",
    "not-one-level": "問題が {count} 問あります。SOURCE#NAME のように 1 問を選んでください。",
    "unknown-level-name": "「{name}」という問題はありません。{names:or} を選んでください。",
    "name-of-several": "「{name}」という問題が {count} 問あります。名前を変えてください。",
    "text-not-one-level": "テキストに問題が {count} 問あります。問題集には load() を使います。",
    "source-and-rules": "SOURCE と、--rules、--start、--goal は同時に指定できません。",
    "no-source": "blockll/20 のような SOURCE か、--rules、--start、--goal を指定してください。",
    "source-or-fuzz": "SOURCE か --fuzz N のどちらかを指定してください。",
    "one-witness": "比べる相手がありません。--engine か --against を足してください。",
    "svg-of-several": "--svg で描けるのは 1 問だけですが、問題が複数あります。",
    "stdin-twice": "標準入力から読めるファイルは 1 つだけです。",
    "file-named-twice": "2 つの用途に指定されています。別のファイルを選んでください。",
    "file-in-source": "{source} から読み込むファイルの 1 つです。別のファイルを選んでください。",
    "picture-too-large": "手順の文字数が、図の上限の {limit:,} 文字を超えています。",
    "no-folder": "そのフォルダーがありません。",
    "no-certificates": "このフォルダーには証明書（*.json）がありません。",
    "not-a-regular-file": "通常のファイルではないため、実行を再開できません。",
    "file-in-use": "別の実行が書き込んでいます。",
    "no-lock": "ほかの実行に対してロックできません（{detail}）。"
    "ローカルディスク上のファイルを選んでください。",
    "foreign-line": "この行は入力かオプションが違う実行のものなので、ファイルは変更しません。"
    "削除するか、別のファイルを選んでください。",
    "formula-over-budget": "{name} の --steps {steps} の論理式は {limit:MiB} に収まりません。"
    "--steps を下げるか、--max-memory を上げてください。",
    "solver-has-no-model": "ソルバーの答えは「{answer}」なので、読み取るモデルがありません。",
    "no-model": "モデルがありません。SAT ソルバーの v 行か、SMT ソルバーのモデル"
    "（z3 は -model、cvc5 は --dump-models）を渡してください。",
    "wrong-model": "このモデルは {name} の手順になりません（{detail}）。"
    "論理式を作ったときの問題と --steps を指定してください。",
    "formats-of-solvers": "形式は全体で 1 つか、--against ごとに 1 つ指定してください。",
    "bad-command": "コマンド「{command}」を読めません（{detail}）。",
    "empty-command": "コマンドが空です。'python solver.py {{}}' のように書いてください。",
    "no-such-program": "「{program}」は実行できるプログラムではありません。",
    "bad-plot-name": "図の名前は {suffixes:all} のどれかで終わるようにしてください。",
}

_ANSWER_LINE = '各行は {{"name": "ex1", "answer": "abcab→abab→aab"}} のように書きます。'

_TASKS = {
    "answers-not-json": "複数の問題の解答は JSON Lines にしてください。" + _ANSWER_LINE,
    "answer-not-an-object": "これはオブジェクトではありません。" + _ANSWER_LINE,
    "answer-lacks-key": "「{key}」がありません。" + _ANSWER_LINE,
    "answer-too-large": "解答の中の数が大きすぎるか、入れ子が深すぎます。",
    "repeated-name": "「{name}」という問題が複数ありますが、解答は名前で対応をとります。",
    "no-such-level": "「{name}」という問題はありません。",
    "no-such-answer": "「{name}」という解答はありません。",
    "second-answer": "「{name}」の解答が 2 つあります（1 つ目は {first}）。"
    'それぞれに別の "model" か "sample" があれば、score で採点できます。',
    "bad-answer-label": "「{key}」は文字列か数値にしてください。",
    "bad-key-line": '正解表の各行は、"name" と "verdict" を持つオブジェクトです。',
    "second-key-line": "{name} の行が 2 つあります。1 つにしてください。",
    "no-key-line": "{name} の行がありません。別の問題集の正解表ではありませんか？",
    "damaged-key-line": "{name} の行が壊れています。",
    "key-misfit": "正解表が {name} と合いません（{detail}）。",
    "wrong-key": "正解表が誤っています。{detail}",
    "unfinished-study": "未採点の解答 {count:,} 件を残して中断しました。",
    "bad-lines": "ファイルの {count:,} 行を使えませんでした。",
    "missing-replies": "欠けている、重複している、または読めない解答 {count:,} 件は誤答とします。",
    "undecided-replies": "時間内に正否を証明できなかった解答 {count:,} 件は誤答とします。",
    "undecided-depths": "最短手数を時間内に証明できなかった {count:,} 問は、"
    "最短手順の割合に含めません。",
    "undecided-moves-needed": "必要な手数の平均は、時間切れの解答 {count:,} 件を含まないため、"
    "実際より低い可能性があります。",
    "uneven-samples": "{model} の標本は 1 問あたり {least}〜{most} 個なので、"
    "pass@k は {least} までです。",
    "bad-range": "{text} は数でも、5..30 のような昇順の範囲でもありません。",
    "option-not-offered": "{family} 系の問題に --{option} はありません。",
    "wishes-not-offered": "{family} 系の問題に --require、--choices、--goal-length、"
    "--max-length はありません。",
    "unmet-by": "--{option} を付けると --require を満たせません。どちらかを外してください。",
    "bad-size": "--{option} は 0 以上 {limit:,} 以下にしてください。",
    "sed-is-leftmost": "sed パズルは常に match: first です。--match は省いてください。",
    "bad-split": "--split には train=5000,test=500 のように、重複しない名前と件数を指定します。",
    "foreign-file": "この実行のファイルではありません。別のフォルダーを選んでください。",
    "bad-count": "--count は 1 以上 {limit:,} 以下にしてください。",
    "bad-steps": "{family} 系の問題では、--steps は 1 以上 {limit} 以下にしてください。",
    "bad-share": "--{option} は 0 以上 1 以下の割合にしてください。",
    "unsolvable-corridor": "解けない通路は一目で分かるため、corridor 系に --unsolvable は"
    "ありません。",
    "rules-and-distractors": "chaining 系では rules = steps + distractors です。"
    "--rules か --distractors のどちらかを指定してください。",
    "bad-letters": "--letters には、abcd のように 2 種類以上の文字を指定してください。",
    "bad-rule-count": "{family} 系の問題の規則は 1 個以上 {limit:,} 個以下です。",
    "too-few-rules": "chaining 系は 1 手ごとに新しい規則を使うため、{steps} 手には "
    "--rules が {steps} 個必要です。",
    "no-rewrite-left": "--rules {rules} では、おとり、反転、入れ替えのほかに置換が残りません。",
    "too-few-steps": "{steps} 手では {rules} 個の規則を使い切れません。"
    "--distractors を上げるか、--rules を下げてください。",
    "nothing-generated": "{attempts:,} 回試しても、この条件でちょうど {steps:,} 手になる "
    "{family} 系の新しい問題は見つかりませんでした。問題数や条件を減らすか、手数、文字、規則を"
    "変えてください。",
}

JAPANESE = _VERDICTS | _PATTERNS | _STOPS | _NOTATION | _FILES | _EDITOR
JAPANESE |= _DESIGN | _PROOFS | _COMMANDS | _TASKS
