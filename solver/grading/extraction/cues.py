"""The words, in English and Japanese, that tell what a part of a reply is for."""

import re


def _words(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.IGNORECASE)


# A label that announces an answer. The groups are in falling order of authority.
_LABEL_END = r'(?:"?\s?(?:\([^()\n]{0,40}\)\s?)?(?::|=(?!>)|[】\]]:?|\s*+$)|\s(?:is|would be)\b:?)'
LABEL = _words(
    r"(?P<final>\bfinal\s(?:answer|solution|chain|sequence|path|result)"
    rf"{_LABEL_END}|最終(?:的な)?(?:答え?|回答|解答|解|結果|手順)(?:は[、:]?|{_LABEL_END}))"
    rf"|(?P<answer>\b(?:answer|ans|conclusion){_LABEL_END}"
    rf"|(?:答え|答|回答|解答|正解|結論)(?:は[、:]?|{_LABEL_END}))"
    r"|(?P<solution>(?<!no )(?<!shortest )(?<!optimal )(?<!minimal )"
    r'\b(?:solution|chain|sequence)"?\s?(?:is)?:'
    r"|^\W*+solution\s*+$)"
)
DENIAL = _words(r"\s*+(?:not\b|wrong|ありま|な[いし]|存在|無)")
NOT_MINE = _words(r"\b(?:wrong|incorrect|previous|example|sample) $|(?:誤った|先ほどの|例の|不)$")
REJECTION = _words(
    r"\b(?:is|be|was) (?:invalid|illegal|wrong|not (?:allowed|valid|a rule|legal))|\bfails\b"
    r"|\b(?:does ?n[o'’]t|won['’]t) work|は(?:誤り|間違い|不正解|ルール違反)|[✗✘❌]"
)
# "It cannot be done" may be about any one thing; these words make it about the whole level.
VERDICT = _words(
    r"solution|sol[uv]|\b(?:so|therefore|hence|thus|puzzle|level|problem|goal|target)\b"
    r"|解|答|目的|問題|パズル|したがって|よって|結論"
)
SURRENDER = _words(
    r"\b(?:give up|(?:can ?n?[o'’]t|could ?n[o'’]t|unable to) (?:solve|find)|do ?n[o'’]t know"
    r"|unknown|not found)\b|[わ分]かりません|見つ[かけ]\w{0,3}ません|不明"
)
RETRACTION = _words(
    r"\b(?:wait|oops|actually|sorry|mistake|wrong|incorrect|invalid|illegal|correct(?:ion|ed)"
    r"|revised?|again|retry|redo|instead|scratch that|on second thought|backtrack\w*|go back"
    r"|dead[- ]end|stuck|fails?|failed|exceeds?|violates?|start over|hmm+|better"
    r"|(?:does ?n[o'’]t|won['’]t) work|not (?:allowed|valid|right|legal))\b|^\W*no[,.!]"
    r"|訂正|修正|間違|誤り|やり直|もう一度|いや[、,]|待って|失敗"
    r"|行き詰|行き止|戻[っりる]|違[いう反]|失礼|改めて|超え"
)
ASIDE = _words(
    r"\b(?:alternative(?:ly)?|another|also (?:works|valid|possible)|for (?:example|instance)"
    r"|by the way|note that)\b|別解|他にも|ちなみに|なお[、,]"
)

ELLIPSIS = r"(?:\.{2,}+|\. \. \.|[…‥⋯⋮︙]++|[・·]{2,}+)"
OMISSION = _words(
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
    r"\s*+(?:[>#]++\s++)*+(?:[-+•]\s++(?![→⇒]|[-=]>)|[・●](?![・●]))?\s*+"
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
COMMON_WORD = _words(
    r"a|i|an|be|add|bad|each|the|to|is|it|in|of|on|as|at|we|us|so|and|one|get|use|this|that|are"
)
AFTER_STRING = _words(r" (?:to|with|by|into|in|and|at|via|using|is|as|becomes|which|after|from)\b")

BEFORE_RULE = _words(
    r"(?:\b(?:rules?|appl\w+|us(?:e|es|ed|ing)|by|via|with)|規則|ルール)[\s\"']*+$"
)
AFTER_RULE = _words(
    r"[\s\"']*+(?:を\S{0,12}?(?:適用|使|用い)|の規則|という規則|の適用|によ|で(?!す)|rule\b)"
)
BETWEEN_SIDES = _words(r"\s*+(?:with|by|to|into|becomes|を|が)\s*+")
BEFORE_RESULT = _words(
    r"(?:\b(?:get(?:s|ting)?|giv(?:e|es|ing)(?: us)?|yield\w*|obtain\w*|produc\w+|becomes?"
    r"|mak(?:es|ing)|reach\w*|leav(?:es|ing)|result(?:s|ing)?(?: in)?|(?:arriv\w+|now) at|have"
    r"|after|leads? to|(?:new|current|resulting) (?:string|state)(?: is)?|is now)"
    r"|結果は?|変換後|適用後|現在の文字列)[\s:=]*+$"
)
AFTER_RESULT = _words(r"\s*+(?:[にと]な[るりっ]|[をが]得|に(?:変換|変わ|し|する|到達))")
MAY_PRECEDE_RESULT = _words(r"(?:[:=|,—–-]|\b(?:to|into|then|finally|and)|[てとば]、?)\s*+$")
# A sentence that sets the task, or denies that it can be done, names strings but makes no move.
TASK = _words(
    r"\b(?:need|want|must|task|asked|cannot|can[’']t|impossible|unable|no way|never|whether)\b"
    r"|\bgoal is\b|できない|できません|不可能|必要|たい|目指"
)
