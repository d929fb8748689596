"""Replies as people and language models write them. Model-written and model-labelled."""

import pytest

from chainproof.solver.grading.answers import Assertion, Claim, RuleNumbers, Strings
from chainproof.solver.grading.extraction.extract import extract_answer
from tests.support import make_level

EX1 = make_level("ab→a, bc→b[2], ac→b[2]", "abcab", "aab")
FOUR = make_level("ab→b, aa→b, bb→aa, aaa→a", "abab", "a")
TINY = make_level("a→b, b→c, a→c", "a", "c")
ONE = make_level("ab→a, a→b", "ab", "a")
GROW = make_level("a→aa", "a", "aaaaaa")
MIRROR = make_level("ba→a[1], ⇔[2]", "abc", "ca")
SWAPS = make_level("a⇔c, b⇔c", "aabbacc", "ccaacbb")
DIGITS = make_level("01→2[1], 2→10, ⇔[1], 0⇔3", "0101", "213")
COLOURS = make_level("赤黄→黄, 黄黄→青", "赤黄赤黄", "青")
ERASE = make_level("ab→", "aabb", "")
BRACKETS = make_level("→(), ()→", "()()", "(())")
FROGS = make_level("t_→_t, tf_→_ft, _f→f_, _tf→ft_", "t_f", "f_t")
PUSH = make_level("@$_→_@$, @_→_@, _@→@_", "@$__", "__@$")
SIGNS = make_level('"[]"→ε, "a*"→"a,b"', "[]a*", "a,b")
SED = make_level("?.→#, #1→", "?.1", "")


def chain(text, **faults):
    return Strings(tuple(text.split(" ")), **faults)


SAYS_ABAB_ABB_AAA_A = [
    "abab => abb => aaa => a",
    "abab ⇒ abb ⟶ aaa ➡️ a",
    "abab --> abb --> aaa --> a.",
    "abab-->abb-->aaa-->a",
    "abab > abb > aaa > a",
    "abab, abb, aaa, a",
    "abab abb aaa a",
    "答え：abab、abb、aaa、a",
    "答え：ａｂａｂ→ａｂｂ→ａａａ→ａ",
    "答えはabab→abb→aaa→aです。",
    "**答え**\n\nabab → abb → aaa → a\n\n以上が変換過程です。",
    "【答え】「abab」→「abb」→「aaa」→「a」",
    "**Answer:** `abab` → `abb` → `aaa` → `a`",
    'Answer: "abab" -> "abb" -> "aaa" -> "a"',
    '"abab → abb → aaa → a"',
    "The chain is 'abab' -> 'abb' -> 'aaa' -> 'a', which is a valid answer.",
    "abab → abb → aaa → a is the answer.",
    "It takes three moves (abab → abb → aaa → a).",
    "ab**ab** → a**bb** → **aaa** → a",
    "ab[ab] → a[bb] → [aaa] → a",
    "ab(ab) -> a(bb) -> (aaa) -> a",
    "a b a b → a b b → a a a → a",
    "<answer>abab -&gt; abb -&gt; aaa -&gt; a</answer>",
    "<p>abab &rarr; a<b>bb</b> &rarr; aaa &rarr; a</p>",
    r"$abab \to abb \to aaa \to a$",
    r"\[ \boxed{\text{abab} \rightarrow \text{abb} \rightarrow \text{aaa} \rightarrow \text{a}} \]",
    r"$$ab\underline{ab} \xrightarrow{ab \to b} abb \xrightarrow{\text{rule } 2} aaa "
    r"\xrightarrow[]{3} a$$",
    r"\(abab \overset{ab\to b}{\longrightarrow} abb \Rightarrow aaa \;\to\; a\)",
    "\\begin{align*}\nabab &\\to abb && (ab \\to b) \\\\\n&\\to aaa && (bb\\to aa) \\\\\n&\\to "
    "a\n\\end{align*}",
    "abab --[ab→b]--> abb --[bb→aa]--> aaa --[aaa→a]--> a",
    "abab --ab→b--> abb --bb→aa--> aaa --aaa→a--> a",
    "abab --rule 0--> abb --rule 2--> aaa --rule 3--> a",
    "abab →(ab→b) abb →(bb→aa) aaa →(aaa→a) a",
    "abab → (rule 0) → abb → (rule 2) → aaa → (rule 3) → a",
    "abab → abb (ab→b) → aaa (bb→aa) → a (aaa→a)",
    "abab →\nabb →\naaa →\na",
    "abab → abb →\naaa → a",
    "abab → abb\n  → aaa → a",
    "abab\n↓\nabb\n↓\naaa\n↓\na",
    "abab\n ↓ ab→b\nabb\n ↓ bb→aa\naaa\n ↓ aaa→a\na",
    "abab\n↓（ab→bを適用）\nabb\n↓（bb→aaを適用）\naaa\n↓（aaa→aを適用）\na",
    "abab\n-> abb   # ab->b\n-> aaa   # bb->aa\n-> a     # aaa->a",
    "abab\n→ abb   using ab→b at position 2\n→ aaa   using bb→aa\n→ a   using aaa→a",
    "abab\nabb   ab→b\naaa   bb→aa\na   aaa→a",
    "abab\nabb   by rule 0\naaa   by rule 2\na   by rule 3",
    "- abab\n- abb\n- aaa\n- a",
    "0. abab\n1. abb\n2. aaa\n3. a",
    "Step 0: abab\nStep 1: abb (ab→b)\nStep 2: aaa (bb→aa)\nStep 3: a (aaa→a)",
    "Start: abab\nStep 1: abb\nStep 2: aaa\nGoal: a",
    "1. abab → abb\n2. abb → aaa\n3. aaa → a",
    "abab→abb, abb→aaa, aaa→a",
    "① abab→abb ② abb→aaa ③ aaa→a",
    "1. abab → abb (ab→b)\n2. abb → aaa (bb→aa)\n3. aaa → a (aaa→a)\n\nThat is a valid chain.",
    "1. Apply ab→b: abab → abb\n2. Apply bb→aa: abb → aaa\n3. Apply aaa→a: aaa → a",
    "1. abab → abb by ab→b\n2. abb → aaa by bb→aa\n3. aaa → a by aaa→a",
    "1) ab→b: abab → abb\n2) bb→aa: abb → aaa\n3) aaa→a: aaa → a",
    "Start with abab.\n1. Apply ab→b to get abb.\n2. Apply bb→aa to get aaa.\n3. Apply aaa→a to "
    "get a.",
    "Start: abab\n1. ab→b: abb\n2. bb→aa: aaa\n3. aaa→a: a",
    "Start: abab\n1. Apply ab→b → abb\n2. Apply bb→aa → aaa\n3. Apply aaa→a → a",
    "Start: abab\nGoal: a\n\n1. Replace ab with b: abb\n2. Replace bb with aa: aaa\n3. Replace "
    "aaa with a: a",
    "Starting from abab, apply ab→b to get abb, then bb→aa gives aaa, and aaa→a gives a.",
    "**Step 1:** use `ab→b` on the second `ab`.\n`abab` → `abb`\n\n**Step 2:** use `bb→aa`.\n"
    "`abb` → `aaa`\n\n"
    "**Step 3:** use `aaa→a`.\n`aaa` → `a`\n\nSo `abab` → `a` takes 3 steps.",
    "### Step 1\n- Before: abab\n- Rule: ab→b\n- After: abb\n### Step 2\n- Before: abb\n- Rule: "
    "bb→aa\n- After: aaa\n"
    "### Step 3\n- Before: aaa\n- Rule: aaa→a\n- After: a",
    "| Step | Rule | String |\n|---|---|---|\n| 0 | - | abab |\n| 1 | ab→b | abb |\n| 2 | bb→aa "
    "| aaa |\n| 3 | aaa→a | a |",
    "| # | before | rule | after |\n|--|--|--|--|\n| 1 | abab | ab→b | abb |\n| 2 | abb | bb→aa "
    "| aaa |\n| 3 | aaa | aaa→a | a |",
    "| String | Next rule |\n|--|--|\n| abab | ab→b |\n| abb | bb→aa |\n| aaa | aaa→a |\n| a | |",
    "1. abab に ab→b を適用して abb\n2. abb に bb→aa を適用して aaa\n3. aaa に aaa→a を適用して a",
    "元文字列：abab\n1手目：規則ab→bを使うとabbになります。\n2手目：bb→aaでaaaとなります。\n"
    "3手目：aaa→aでaになります。",
    "ステップ1：abab→abb（ab→b）\nステップ2：abb→aaa（bb→aa）\nステップ3：aaa→a（aaa→a）",
    "変換規則：ab→b、aa→b、bb→aa、aaa→a\n元文字列：abab\n目的文字列：a\n\n答え：abab→abb→aaa→a",
    "（例１）\n答え：abcab→abab→aab\n\n今回は abab→abb→aaa→a となります。",
    "Rules:\n- ab→b\n- aa→b\n- bb→aa\n- aaa→a\n\nWe need abab → a.\n\nabab → abb → aaa → a",
    "Try abab→bab→bb→aa→b: a dead end, so no solution this way.\nThen abab→abb→aaa→a works.",
    "At first I thought there is no solution. But abab→abb→aaa→a works.",
    "Answer: no solution.\nWait, I missed one: abab→abb→aaa→a",
    "Answer: abab→aa→a\nOops, that first step is wrong. It should be abab→abb→aaa→a.",
    "答え：abab→bb→a\n失礼しました。訂正します。\nabab→abb→aaa→a",
    "Answer: abab→abb→aaa→a\nNote that abab→bab→bb→aa→b is a dead end.",
    "abab→abb→aaa→a\nThere is no shorter solution, and no solution with fewer than 3 moves.",
    "abab→abb→aaa→a\nWithout bb→aa the puzzle is impossible.",
    "abab→abb→aaa→a\nGoing through bab, the goal cannot be reached.",
    "abab→abb→aaa→a\n2手以下の解は存在しません。",
    "abab→abb→aaa→a\nThe shortest has 2 moves.",
    "abab→abb→aaa→a\nRules used: 1, 3, 4",
    "abab→abb→aaa→a\n\nFinal answer: 3 moves",
    "abab→abb→aaa→a\n\nFinal answer: a",
    "abab→abb→aaa→a\nIn short, abab → … → a.",
    "Hmm... let me see... abab→abb→aaa→a... done!",
    "abab → abb → aaa → a ✓ → done",
    "<think>Final answer: abab→aa→a? No.</think>\nabab→abb→aaa→a",
    "~~abab→aa→a~~ abab→abb→aaa→a",
    "Answer: abab→abb→aaa→a\n\nCheck:\n1. abab→abb: ab→b, fine\n2. abb→aaa: bb→aa, fine",
    "Solution:\nFirst try:\n1. abab → bab\n2. bab → bb\nDead end.\nSecond try:\n1. abab → abb\n"
    "2. abb → aaa\n3. aaa → a",
    "1. abab → abb\n2. abb → bb\nThat is a dead end, so go back to abb.\n2. abb → aaa\n3. aaa → a",
    "abab\nbab\nbb\n\nThat fails. Again:\n\nabab\nabb\naaa\na",
    "Final answer:\n\n```\nabab\nabb\naaa\na\n```\nEach step uses a rule once. I hope that is a "
    "help.",
    "The final answer is as follows.\n\nHere is the chain:\n\nabab → abb → aaa → a",
    '["abab", "abb", "aaa", "a"]',
    "['abab', 'abb', 'aaa', 'a']",
    '{"answer": "abab→abb→aaa→a"}',
    'Here you go:\n```json\n{\n  "chain": [\n    "abab",\n    "abb",\n    "aaa",\n    "a"\n  ]\n'
    "}\n```",
    'Sure! {"chain": ["abab", "abb", "aaa", "a"], "rules": [0, 2, 3]}',
    '{"steps": [{"from": "abab", "to": "abb"}, {"from": "abb", "to": "aaa"}, {"from": "aaa", '
    '"to": "a"}]}',
    "abab\u200b\xa0→\xa0abb → aaa → a\r\n",
    "> abab → abb\n> → aaa → a",
    "abab | abb | aaa | a",
    "abab -ab→b-> abb -bb→aa-> aaa -aaa→a-> a",
    "abab {ab→b} → abb {bb→aa} → aaa → a",
    "abab→abb→aaa→a ✓\nabab→aa→a ✗",
    "abab→abb→aaa→a\n同時に2か所を変換することはできません。",
    "abab→abb→aaa→a\nIt cannot be solved in a single step.",
    '{"result": "abab -> abb -> aaa -> a"}',
    "この問題を解くために、元文字列「abab」を目的文字列「a」に変換する過程を考えます。\n\n### "
    "変換規則\n1. ab→b\n2. aa→b\n3. bb→aa\n4. aaa→a\n\n### 変換過程\n1. "
    "元文字列は「abab」です。\n2. 2つ目の「ab」に規則「ab→b」を適用します。\n   - abab → abb\n"
    "3. 次に「bb」に規則「bb→aa」を適用します。\n   - abb → aaa\n4. "
    "最後に「aaa→a」を適用します。\n   - aaa → a\n\nこれで目的文字列「a」に到達しました。",
    "**答え：**\n\n1. **abab**（初期状態）\n2. **abb**（ab→b を適用）\n3. **aaa**（bb→aa "
    "を適用）\n4. **a**（aaa→a を適用）\n\n**解説：**\n- 規則 ab→b を1回使用\n- bb→aa: 1回\n- "
    "aaa→a: 1回",
    "Let me work through this.\n\nInitial string: abab\n\nOption 1: abab → bab (ab→b on the "
    "first ab)\n  bab → bb → aa → b. Stuck.\nOption 2: abab → abb (ab→b on the second ab)\n  "
    "abb → bb (seen already)\n  abb → aaa (bb→aa)\n  aaa → a (aaa→a) ✓\n\nTherefore, the answer "
    "is:\n\n**abab → abb → aaa → a**",
    "Working backwards: a ← aaa ← abb ← abab. So forwards: abab → abb → aaa → a",
    "abab → abb → aaa → a\n\nUses: ab→b ×1, bb→aa ×1, aaa→a ×1",
    "Answer (3 moves): abab→abb→aaa→a",
    "Shortest solution (3 moves):\nabab→abb→aaa→a",
    "The shortest solution has 3 moves: abab→abb→aaa→a",
    "Answer: The shortest solution has 3 moves.\n\nThe chain is shown below.\n\nabab→abb→aaa→a",
    "A: abab→abb→aaa→a",
    "abab→abb→aaa→a (a)",
    "abab→abb→aaa→a、以上",
    "abab→abb→aaa→a\n\nI applied ab→b to abab, giving abb; then bb→aa gives aaa; finally aaa→a "
    "gives a.",
    "abab→abb→aaa→a\n\n解説：abab→abbでは後ろのabを、abb→aaaではbbを変換しました。",
    "abab ->\n  abb (ab->b) ->\n  aaa (bb->aa) ->\n  a",
    "abab (start)\nabb (replace the second ab with b)\naaa (replace bb with aa)\na (goal)",
    "abab - start\nabb - replace ab with b\naaa - replace bb with aa\na - replace aaa with a",
    "abab: start\nabb: ab→b\naaa: bb→aa\na: aaa→a",
    "1: abab\n2: abb\n3: aaa\n4: a",
    "1 abab\n2 abb\n3 aaa\n4 a",
    "0\tabab\n1\tabb\tab→b\n2\taaa\tbb→aa\n3\ta\taaa→a",
    "abab,\nabb,\naaa,\na",
    "Step 1. abab → abb\nHere I used ab→b.\nStep 2. abb → aaa\nHere bb→aa.\nStep 3. aaa → a\n"
    "Here aaa→a.",
    "1. abab → abb\n   rule: ab→b\n2. abb → aaa\n   rule: bb→aa\n3. aaa → a\n   rule: aaa→a",
    "1. Rule 0 (ab→b) at position 2: abab → abb\n2. Rule 2 (bb→aa) at position 1: abb → aaa\n3. "
    "Rule 3 (aaa→a) at position 0: aaa → a",
    "1. abab → abb [ab→b]\n2. abb → aaa [bb→aa]\n3. aaa → a [aaa→a]",
    "1. abab → abb | ab→b\n2. abb → aaa | bb→aa\n3. aaa → a | aaa→a",
    "| step | move | rule |\n|-|-|-|\n| 1 | abab → abb | ab→b |\n| 2 | abb → aaa | bb→aa |\n| 3 "
    "| aaa → a | aaa→a |",
    "1. abab → abb 2. abb → aaa 3. aaa → a",
    "First abab → abb, then abb → aaa, and finally aaa → a.",
    "まず abab→abb、次に abb→aaa、最後に aaa→a とします。",
    "First, abab → abb. Next, abb → aaa. Finally, aaa → a.",
    "abab becomes abb, which becomes aaa, which becomes a.",
    "abab to abb to aaa to a",
    "abab -> abb -> aaa -> a\nabab -> abb -> aaa -> a",
    "答え：abab→abb→aaa→a（3手）\n別解：abab→bb→a",
    "Answer: abab→abb→aaa→a\n\nIf you want the answer in another format, tell me.",
    "Answer: abab→abb→aaa→a\n\nA common wrong answer is abab→aa→a, but aa→a is not a rule.",
    "Answer: abab→abb→aaa→a\n\nOne might try abab→aa→a, but that is invalid.",
    "abab→abb→aaa→a works. (abab→aa→a would be illegal.)",
    "Answer: abab→abb→aaa→a\n\nWait, let me double-check: abab→abb uses ab→b. Yes.",
    "答え：abab→abb→aaa→a\nなお、abab→bab→bb→aa→b は行き止まりで、解はありません。",
    "Is there no solution? There is one: abab→abb→aaa→a",
    "Example answer: abcab→abab→aab\nMine: abab→abb→aaa→a",
    "Format: Answer: start → ... → goal\n\nAnswer: abab→abb→aaa→a",
    "Answer: abab→abb→\n\naaa→a",
    "Answer:\n1. abab\n2. abb\n3. aaa\n4. a\n\nRules used:\n1. ab→b\n2. bb→aa\n3. aaa→a",
    "abab\n=> abb\n=> aaa\n=> a",
    "abab\n--(ab→b)--> abb\n--(bb→aa)--> aaa\n--(aaa→a)--> a",
    "abab =[0]=> abb =[2]=> aaa =[3]=> a",
    "abab →¹ abb →² aaa →³ a",
    "abab →_0 abb →_2 aaa →_3 a",
    "_abab_ → *abb* → __aaa__ → a",
    "abab→abb→aaa→a.",
    "s0 = abab\ns1 = abb\ns2 = aaa\ns3 = a",
    "Current string: abab\nApply ab→b\nCurrent string: abb\nApply bb→aa\nCurrent string: aaa\n"
    "Apply aaa→a\nCurrent string: a",
    "abab\nab→b を適用\nabb\nbb→aa を適用\naaa\naaa→a を適用\na",
    "初期状態: abab\n操作1: abb\n操作2: aaa\n操作3: a",
]

OTHER_CHAINS = [
    (FOUR, "Answer: abab→aa→a\nAlternatively, abab→abb→aaa→a.", None),
    (FOUR, "abab→abb→aaa→a\nMy final answer is abab→abb→aaa", chain("abab abb aaa")),
    (FOUR, "abab→abb→aaa→a を考えましたが、\n最終的な答え：abab→a", chain("abab a")),
    (FOUR, "abab→axb→aaa→a", chain("abab axb aaa a")),
    (FOUR, "abab→abb→aaa→a→x", chain("abab abb aaa a x")),
    (FOUR, "ABAB→ABB→AAA→A", chain("ABAB ABB AAA A")),
    (FOUR, "答え：abb→aaa→a", chain("abb aaa a")),
    (FOUR, "abb\naaa\na", chain("abb aaa a")),
    (FOUR, "abab\nabb\naxa\na", chain("abab abb axa a")),
    (FOUR, "abab\nabb\naaa\na\nb", chain("abab abb aaa a b")),
    (FOUR, "abab→abb→aaa→a\nabab→bab→bb→aa→a", chain("abab bab bb aa a")),
    (FOUR, "1. abab → bab\n2. abb → aaa\n3. aaa → a", chain("abab bab aaa a", jump=2)),
    (FOUR, "1. abab → abb\n2. aaa → a", chain("abab abb a", jump=2)),
    (FOUR, "1. abab → bab\n2. bab → bb\n3. Apply bb→a: bb → a", chain("abab bab bb a")),
    (FOUR, "Start: abab\n1. ab→b: bb\n2. bb→aa: aa\n3. aa→a: a", chain("abab bb aa a")),
    (TINY, "Rules: a→b, b→c, a→c\nAnswer: a→b→c", chain("a b c")),
    (TINY, "a→b→c, using a→b and b→c. I did not need a→c.", chain("a b c")),
    (TINY, "1. a → b\n2. b → c", chain("a b c")),
    (TINY, "Answer: a→c", chain("a c")),
    (TINY, "a\nb\nc", chain("a b c")),
    (ONE, "答え：ab→a\n解説：規則ab→aを1回使いました。a→bは使いません。", chain("ab a")),
    (ONE, "ab→a\n\na→b is not needed.", chain("ab a")),
    (ONE, "Apply ab→a: ab → a", chain("ab a")),
    (ONE, "The answer is ab→a.", chain("ab a")),
    (GROW, "a → aa → aaa → … → aaaaaa", chain("a aa aaa aaaaaa", gap=3)),
    (GROW, r"$a \to aa \to \cdots \to aaaaaa$", chain("a aa aaaaaa", gap=2)),
    (GROW, "a→aa→・・・→aaaaaa", chain("a aa aaaaaa", gap=2)),
    (GROW, "a → aa → (repeat) → aaaaaa", chain("a aa aaaaaa", gap=2)),
    (GROW, "a → aa → aaa → ...", chain("a aa aaa", gap=3)),
    (GROW, "a → aa → aaa ... aaaaaa", chain("a aa aaa", gap=3)),
    (GROW, "a → aa → aaa, and so on.", chain("a aa aaa", gap=3)),
    (GROW, "答え：a→aa→aaa→（以下同様）→aaaaaa", chain("a aa aaa aaaaaa", gap=3)),
    (GROW, "答え：a→aa→aaa（以下略）", chain("a aa aaa", gap=3)),
    (GROW, "a\naa\n⋮\naaaaaa", chain("a aa aaaaaa", gap=2)),
    (GROW, "a\naa\n...\naaaaaa", chain("a aa aaaaaa", gap=2)),
    (GROW, "a, aa, ..., aaaaaa", chain("a aa aaaaaa", gap=2)),
    (GROW, "1. a → aa\n2. aa → aaa\n...\n5. aaaaa → aaaaaa", chain("a aa aaa aaaaa aaaaaa", gap=3)),
    (GROW, "a → aa → a^3 → a^6", chain("a aa", gap=2)),
    (GROW, "a → aa → aaa → aaaa (repeat) → aaaaa → aaaaaa", chain("a aa aaa aaaa aaaaa aaaaaa")),
    (MIRROR, "abc -(⇔)-> cba -(ba→a)-> ca", chain("abc cba ca")),
    (MIRROR, "abc ⇔ cba → ca", chain("abc cba ca")),
    (MIRROR, "1. ⇔: abc → cba\n2. ba→a[1]: cba → ca", chain("abc cba ca")),
    (MIRROR, "abc\ncba\nabc\ncba\nca", chain("abc cba abc cba ca")),
    (MIRROR, "1. abc→cba\n2. cba→abc\n3. abc→cba\n4. cba→ca", chain("abc cba abc cba ca")),
    (SWAPS, "aabbacc\n→ aaccabb  b⇔c\n→ ccaacbb  a⇔c", chain("aabbacc aaccabb ccaacbb")),
    (
        SWAPS,
        "Start: aabbacc\n1. b<->c: aaccabb\n2. a<->c: ccaacbb",
        chain("aabbacc aaccabb ccaacbb"),
    ),
    (DIGITS, "Answer: 0101 → 201 → 210 → 213 (3 moves)", chain("0101 201 210 213")),
    (DIGITS, "1. 0101 → 201 (rule 0)\n2. 201 → 102\n3. 102 → 132", chain("0101 201 102 132")),
    (DIGITS, "0101\n201\n231\n213", chain("0101 201 231 213")),
    (DIGITS, "0101, 201, 231, 213", chain("0101 201 231 213")),
    (COLOURS, "答え：赤黄赤黄→黄赤黄→黄黄→青です。", chain("赤黄赤黄 黄赤黄 黄黄 青")),
    (
        COLOURS,
        "「赤、黄、赤、黄」→「黄、赤、黄」→「黄、黄」→「青」",
        chain("赤黄赤黄 黄赤黄 黄黄 青"),
    ),
    (COLOURS, "結局赤黄赤黄→黄紫黄→黄黄→青", chain("赤黄赤黄 黄紫黄 黄黄 青")),
    *(
        (ERASE, f"aabb → ab → {empty}", chain("aabb ab "))
        for empty in (
            "ε",
            '""',
            "''",
            "",
            "(empty)",
            "the empty string.",
            "（空文字列）",
            "λ",
            r"\varepsilon",
        )
    ),
    (ERASE, "aabb\nab\nε", chain("aabb ab ")),
    (ERASE, "1. aabb → ab (ab→ε)\n2. ab → ε (ab→ε)", chain("aabb ab ")),
    (BRACKETS, "()() → () → (())", chain("()() () (())")),
    (BRACKETS, "()()\n→ () (delete a pair)\n→ (()) (insert one)", chain("()() () (())")),
    (FROGS, "**Answer:** `t_f` → `_tf` → `ft_` → `f_t`", chain("t_f _tf ft_ f_t")),
    (FROGS, r"$t\_f \to \_tf \to ft\_ \to f\_t$", chain("t_f _tf ft_ f_t")),
    (PUSH, "@$__ -> _@$_ -> __@$", chain("@$__ _@$_ __@$")),
    (PUSH, "Push twice.\nAnswer: RR", chain("@$__ _@$_ __@$")),
    (PUSH, "RuR", chain("@$__ _@$_ _@$_ _@$_", jump=2)),
    (SIGNS, '答え："[]a*"→"a*"→"a,b"', chain("[]a* a* a,b")),
    (SIGNS, "[]a* → a* → a,b", chain("[]a* a* a,b")),
    (SED, '?.1 -> #1 -> ""', chain("?.1 #1 ")),
    (make_level("a→b", "ab", "ab"), "Answer: ab", chain("ab")),
    (make_level("→a, a→b", "", "b"), "答え：→a→b", chain(" a b")),
    (make_level("⇔[1], b→c", "aba", "aca"), "aba\naba\naca", chain("aba aba aca")),
    (
        make_level("あい→い", "ああい", "い"),
        "答えは ああい→あい→い です。",
        chain("ああい あい い"),
    ),
    (make_level("I→II", "I", "III"), "I think I → II → III is it. I hope so.", chain("I II III")),
]

RULE_LISTS = [
    "[0, 2, 3]",
    "0 2 3",
    "0,2,3\n",
    "0\n2\n3",
    "0 → 2 → 3",
    "Answer: 0, 2, 3",
    "答え：0、2、3",
    "Rules: 0, 2, 3",
    "Apply rules 0, 2 and 3.",
    "Apply rule 0, then rule 2, then rule 3.",
    "規則0、規則2、規則3の順に適用します。",
    "1. Rule 0\n2. Rule 2\n3. Rule 3",
    "I tried [0, 0, 2] first.\nFinal answer: [0, 2, 3]",
    "After some thought, the solution is [0, 2, 3].",
    r"\boxed{[0, 2, 3]}",
    '{"problem_id": "7", "solution": [0, 2, 3]}',
    'Try abab→bab, a dead end.\n```json\n{\n  "solution": [\n    0,\n    2,\n    3\n  ]\n}\n```',
    '{"moves": [{"rule": 0}, {"rule": 2}, {"rule": 3}]}',
]

NO_SOLUTION = Claim(Assertion.NO_SOLUTION)
CLAIMS = [
    *(
        (reply, NO_SOLUTION)
        for reply in (
            "No solution",
            "Impossible.",
            "**Answer:** UNSOLVABLE",
            "Answer: none",
            "This puzzle has no solution.",
            "There is no solution: every rule keeps a b.",
            "No valid sequence of moves exists.",
            "It is not possible to transform abab into a.",
            "The goal cannot be reached from the start.",
            "abab → a is impossible.",
            "abab→bab→bb→aa→b fails, as does abab→abb→bb. So the level is unsolvable.",
            "Try abab→aa→a. But abab→aa is not a move.\nFinal answer: no solution exists",
            "I could not find a chain, so there is no solution.",
            "答え：解なし",
            "答え：なし",
            "答え：存在しません",
            "No solution without exceeding the limits.",
            "Answer: No solution (the goal is out of reach if we keep the limits).",
            "答えはありません。",
            "この問題には解が存在しません。",
            "与えられた規則では目的文字列に変換することはできません。",
            "結論：変換は不可能です。",
            r"\boxed{\text{No solution}}",
            '{"verdict": "unsolvable", "chain": null, "moves": null, "steps": null}',
        )
    ),
    *(
        (reply, Claim(Assertion.SHORTEST, 12))
        for reply in (
            "the shortest has 12 moves",
            "The shortest solution takes twelve steps.",
            "The minimum number of moves is 12.",
            "Shortest: 12",
            "Answer: 12 moves is optimal",
            "The shortest chain from abab to a has length 12.",
            "最短は12手です。",
            "最短手数：１２",
            "十二手が最短です",
        )
    ),
    ("There is no solution within 2 moves.", Claim(Assertion.NONE_WITHIN, 2)),
    ("No chain has fewer than 3 moves.", Claim(Assertion.NONE_WITHIN, 2)),
    ('{"verdict": "bounded", "lower_bound": 3, "chain": null}', Claim(Assertion.NONE_WITHIN, 2)),
]

NON_ANSWERS = [
    "",
    "I give up.",
    "I could not find a solution.",
    "Sorry, I have no answer.",
    "No solution was found in the time I had.",
    "I am not sure whether it is unsolvable.",
    "Is it impossible?",
    "It is solvable: just keep applying the rules.",
    "Use ab→b first, then bb→aa, and finish with aaa→a.",
    "Rules: ab→b, aa→b, bb→aa, aaa→a\nStart: abab\nGoal: a",
    "We need to turn abab into a. A breadth-first search would find a way.",
    "Answer: a",
    "Answer: abab→abb→aaa→a\nFinal answer: I cannot solve this.",
    "To transform abab → a, I would run a search. Sorry, I cannot do that here.",
    "解は見つかりませんでした。",
    "答えは長すぎて書ききれません。",
    "方針：まずab→bで短くし、最後にaaa→aを使います。",
    '{"verdict": "unknown", "chain": null, "lower_bound": 2}',
    '{"problem_id": "7", "solution": null}',
]


@pytest.mark.parametrize("reply", SAYS_ABAB_ABB_AAA_A)
def test_a_chain_is_found_however_it_is_laid_out(reply):
    assert extract_answer(FOUR, reply) == chain("abab abb aaa a")


@pytest.mark.parametrize(("level", "reply", "expected"), OTHER_CHAINS)
def test_the_final_chain_is_taken_as_written(level, reply, expected):
    assert extract_answer(level, reply) == expected


@pytest.mark.parametrize("level", [FOUR, DIGITS])
@pytest.mark.parametrize("reply", RULE_LISTS)
def test_rule_numbers_are_found_even_where_digits_are_letters(level, reply):
    assert extract_answer(level, reply) == RuleNumbers((0, 2, 3))


@pytest.mark.parametrize(("reply", "expected"), CLAIMS)
def test_claims_are_found(reply, expected):
    assert extract_answer(FOUR, reply) == expected


@pytest.mark.parametrize("reply", NON_ANSWERS)
def test_plans_doubts_and_excuses_are_no_answer(reply):
    assert extract_answer(FOUR, reply) is None
