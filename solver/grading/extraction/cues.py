"""The words, in English and Japanese, that tell what a part of a reply is for."""

import re

# Private-use characters stand in for notes, so that nothing in a note is taken for a string.
NOTE, OMISSION_NOTE = "\ue000", "\ue001"


def words(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.IGNORECASE)


# A label that announces an answer. The groups are in falling order of authority.
_LABEL_END = r'(?:"?\s?(?:\([^()\n]{0,40}\)\s?)?(?::|=(?!>)|[】\]]:?|\s*+$)|\s(?:is|would be)\b:?)'
LABEL = words(
    r"(?P<final>\bfinal\s(?:answer|solution|chain|sequence|path|result)"
    rf"{_LABEL_END}|最終(?:的な)?(?:答え?|回答|解答|解|結果|手順)(?:は[、:]?|{_LABEL_END}))"
    rf"|(?P<answer>\b(?:answer|ans|conclusion){_LABEL_END}"
    rf"|(?:答え|答|回答|解答|正解|結論)(?:は[、:]?|{_LABEL_END}))"
    r"|(?P<solution>(?<!no )(?<!shortest )(?<!optimal )(?<!minimal )"
    r'\b(?:solution|chain|sequence)"?\s?(?:is)?:'
    r"|^\W*+solution\s*+$)"
)
DENIAL = words(r"\s*+(?:not\b|wrong|ありま|な[いし]|存在|無)")
NOT_MINE = words(
    r"\b(?:wrong|incorrect|previous|example|sample) $|(?:誤った|先ほどの|例の|不|[^\s{,] ?[\"「“])$"
    r"|\b(?:if|unless)\b[^.;:!?]*+$|(?:ときは|場合は?|なら)\W*+$"
)
# What begins another problem, and the words that give its start or its goal.
HEADING = words(
    r"\W*+(?:(?P<example>(?:example|例題?) ?[0-9]*+\W*+$)|(?P<rules>rules:|start:|変換規則:"
    r"|.{0,30}another one:)|(?:\w++ ){0,3}(?:problem(?:id)?|puzzle|question|task|example|q|user"
    r"|exercise|human|問題?)(?: ?[0-9]++)?(?:[:.)]|$))"
)
POSED = words(
    r"(?:\b(?:start(?:ing)?|initial|(?P<goal>goal|target))(?: ?string)?(?: is|:| =)? |元文字列: ?"
    r"|\b(?:transform|convert|turn) )(?!(?:it|this|start|string|goal|here|over|again|reached)\b)"
    r"(?P<string>[^\s,;]++)(?=[,;]|\s*+$| and | into | goal)|(?P<board>#[ .$]*+@|@[ .$]*+#)"
)
# What offers a second answer beside the first, and what may at the head of a sentence.
_OR = r"\b(?:or|otherwise|else|unless|failing that|if not)\b|または|あるいは|もしくは|それとも| / "
OR, LAST_OR = words(_OR), words(rf"(?<!\S)(?:{_OR})\s*+$")
_MAYBE = r"\b(?:maybe|perhaps|possibly|alternatively|(?:may|might) be)\b|かもしれ| か "
BETWEEN_ANSWERS = words(_OR, _MAYBE, r"(?:\(|\bif [^,:]{0,40}[,:] )(?=no |unsol|imposs|解な)")
DOUBT = words(
    rf"^\W*+(?:(?:but|though|however),? )?(?:{_OR}|maybe|perhaps|possibly|ただし(?=.*かも)"
    r"|if (?:th\w++|it|so)\b[^,]{0,40},"
    r"|alternatively(?!.*[→>\[])|(?:it|this|there|the \w+) (?:may|might|could)(?: also| well| be)*)"
)
WITHDRAWAL = words(
    r"^\W*+(?>(?:no|wait|oops|hmm+|sorry|actually|but)\W++)*+(?:scratch that|I was wrong"
    r"|th(?:at|is)(?: answer| chain| list)?(?: is| was|['’]s) (?:wrong|(?:in|not )(?:right|correct"
    r"|valid)))|^(?:いや、?)?(?:これ|それ)は(?:誤り|間違)|^間違えました"
)
PROSE = words(r"\b[a-z]++ [a-z]++ [a-z]|[ぁ-ん]{2}")
STILL_AT_WORK = words(r"\b(?:wait|hmm+|let(?: me|['’]s) (?!know))|(?:→|->)\s*+$")
SUMMARY = words(r"[.!。]\W*+$|\b(?:above|yes|solvable|possible|moves?|steps?)\b|上記|以上|可能|手")
# The keys of JSON that hold the answer, those that never do, and those for a step's new string.
_KEYS = "final_answer answer 答え chain solution moves path reply response output steps"
_ASIDE_KEYS = "think|thought|reasoning|draft|scratch|attempt|wrong|unused|positions|count|limit"
ANSWER_KEYS, ASIDE_KEY = _KEYS.split(), words(_ASIDE_KEYS)
AFTER_KEYS = (
    "after|result|new|next|output|yield|give",
    "^(?!prev|old|input|.*before).*(?:str|state)|current|^to",
)
REJECTION = words(
    r"\b(?:is|be|was) (?:invalid|illegal|wrong|not (?:allowed|valid|a rule|legal))|\bfails\b"
    r"|\b(?:does ?n[o'’]t|won['’]t) work|は(?:誤り|間違い|不正解|ルール違反)|[✗✘❌]"
)
# "It cannot be done" may be about any one thing; these words make it about the whole level.
VERDICT = words(
    r"solution|sol[uv]|\b(?:so|therefore|hence|thus|puzzle|level|problem|goal|target)\b"
    r"|解|答|目的|問題|パズル|したがって|よって|結論"
)
SURRENDER = words(
    r"\b(?:give up|(?:can ?n?[o'’]t|could ?n[o'’]t|unable to) (?:solve|find)|do ?n[o'’]t know"
    r"|unknown|not found|not sure|no idea)\b|[わ分]かりません|見つ[かけ]\w{0,3}ません|不明"
)
RETRACTION = words(
    r"\b(?:wait|oops|actually|sorry|mistake|wrong|incorrect|invalid|illegal|correct(?:ion|ed)"
    r"|revised?|again|retry|redo|instead|scratch that|on second thought|backtrack\w*|go back"
    r"|dead[- ]end|stuck|fails?|failed|exceeds?|violates?|start over|hmm+|better"
    r"|(?:does ?n[o'’]t|won['’]t) work|not (?:allowed|valid|right|legal))\b|^\W*no[,.!]"
    r"|訂正|修正|間違|誤り|やり直|もう一度|いや[、,]|待って|失敗"
    r"|行き詰|行き止|戻[っりる]|違[いう反]|失礼|改めて|超え"
)
ASIDE = words(
    r"\b(?:alternative(?:ly)?|another|also (?:works|valid|possible)|for (?:example|instance)"
    r"|by the way|note that)\b|別解|他にも|ちなみに|なお[、,]"
)

ELLIPSIS = r"(?:\.{2,}+|\. \. \.|[…‥⋯⋮︙]++|[・·]{2,}+)"
OMISSION = words(
    r"\b(?:omit\w*|skip\w*|etc|and so (?:on|forth)|repeat\w*|continu\w*|similarly|likewise"
    r"|eventually|keep (?:on )?\w+ing|(?:more|many|several|further|remaining) (?:steps|moves)"
    r"|(?:[0-9]+|\w+ more) times|the rest)\b"
    r"|中略|省略|以下略|^略$|同様|繰り返|続け|[×x] ?[0-9]|\ue001"
)
EMPTY = (
    r"(?i:<empty>|(?:(?:the|an) )?empty(?: string| word)?\b|(?:epsilon|eps)\b|nothing\b(?! \w))"
    r"|空(?:の?文字列?|列)?|[εϵλΛ∅]"
)
NUMBERING = re.compile(
    r"\s*+(?>[>#]++\s++)*+(?:[-+•]\s++(?![→⇒]|[-=]>)|[・●](?![・●]))?\s*+"
    r"(?:(?i:step|move|ステップ|手順|操作)\s?#?(?P<a>[0-9]{1,6})\b\s?[.:)]?|第?(?P<b>[0-9]{1,6})(?:手目|回目|手(?=:)):?"
    r"|[(\[]?(?P<c>[0-9]{1,6})(?:[.:)\]](?:\s|(?=[^\x00-\x7f]))|[.)](?=[A-Za-z]))|(?P<d>[①-⑳])"
    r"|[sSwW]_?(?P<e>[0-9]{1,4})\s?[=:](?!>))?"
)
# "rule 2" and "position 0" hold no string, even where digits are letters.
COUNTED = (
    r"(?i:(?:rules?|positions?|pos\.?|index|steps?|moves?)(?:\s?#|\s|)[0-9]{1,4}\b(?!\s?(?:→|->))"
    r"|[0-9]{1,4}\s(?:moves?|steps?|times?|uses?)\b|dead[- ]end)"
    r"|(?:規則|ルール|位置)[0-9]{1,4}+(?!→)|[0-9]{1,4}(?:手|回|文字|番目|つ目)"
)
NOT_A_STRING = (
    r"(?i:done|goal|end|stuck|fail(?:s|ed)?|ok|success|solved|target|finish(?:ed)?|complete|valid"
    r"|invalid|no|yes|rule|reversed?|swap|apply|then|result|start|qed|correct|wrong|impossible"
    r"|完了|完成|成功|失敗|達成|到達|目的|反転)"
)
COMMON_WORD = words(
    r"a|i|an|be|add|bad|each|the|to|is|it|in|of|on|as|at|we|us|so|and|one|get|use|this|that|are"
)
AFTER_STRING = words(r" (?:to|with|by|into|in|and|at|via|using|is|as|becomes|which|after|from)\b")

BEFORE_RULE = words(
    r"(?:\b(?:rules?|appl\w+|us(?:e|es|ed|ing)|by|via|with|such as)|規則|ルール)[\s\"']*+$"
)
AFTER_RULE = words(
    r"[\s\"']*+(?:を\S{0,12}?(?:適用|使|用い)|の規則|という規則|の適用|によ|で(?!す)|のような|(?:rule|deletes|inserts)\b)"
)
BETWEEN_SIDES = words(r"\s*+(?:with|by|to|into|becomes|を|が)\s*+")
BEFORE_RESULT = words(
    r"(?:\b(?:get(?:s|ting)?|giv(?:e|es|ing)(?: us)?|yield\w*|obtain\w*|produc\w+|becomes?"
    r"|mak(?:es|ing)|reach\w*|leav(?:es|ing)|result(?:s|ing)?(?: in)?|(?:arriv\w+|now) at|have"
    r"|after|leads? to|(?:new|current|resulting) (?:string|state)(?: is)?|is now)"
    r"|結果は?|変換後|適用後|現在の文字列)[\s:=]*+$"
)
AFTER_RESULT = words(r"\s*+(?:[にと]な[るりっ]|[をが]得|に(?:変換|変わ|し|する|到達))")
RULE, RESULT = (BEFORE_RULE, AFTER_RULE), (BEFORE_RESULT, AFTER_RESULT)
LEAD_IN = words(r"(?:[:=|,—–-]|\b(?:to|into|then|finally|and)|[てとば]、?)\s*+$")
# A sentence that sets the task, or denies that it can be done, names strings but makes no move.
TASK = words(
    r"\b(?:need|want|must|task|asked|cannot|can[’']t|impossible|unable|no way|never|whether)\b"
    r"|\bgoal is\b|できない|できません|不可能|必要|たい|目指"
)
