import Checker.Statement
import Checker.Json

/-!
# From a certificate's text to its claim

Nothing here is proved: it says which level and which verdict the theorem is about. Text that a
person could take in another way is rejected. A letter is one code point, as written.
-/

namespace Checker

/-- Its state is the text that is left. -/
abbrev Parser := StateT String.Slice Checked

instance {α} : Nonempty (Parser α) := ⟨fun _ => reject ""⟩

namespace Parser

/-- Pass over `text` if it comes next. -/
def skips (text : String) : Parser Bool := do
  let some rest := (← get).dropPrefix? text | return false
  set rest
  return true

def expect (text : String) : Parser Unit := do ensure (← skips text) s!"{text} is missing"

def next : Parser Char := do
  let some letter := (← get).front? | reject "it is cut short"
  modifyGet fun rest => (letter, rest.drop 1)

@[inline] def span (fits : Char → Bool) : Parser String :=
  modifyGet fun rest => ((rest.takeWhile fits).copy, rest.dropWhile fits)

def number : Parser Nat := do
  let some value := (← span Char.isDigit).toNat? | reject "a number is missing"
  return value

def whole {α} (parser : Parser α) (text : String) (fault : String) : Checked α :=
  match parser text.toSlice with
  | .ok (value, rest) => ensure rest.isEmpty s!"{fault}: it has more at its end" *> pure value
  | .error (.rejected why) => reject s!"{fault}: {why}"
  | .error untaken => throw untaken

/-! ## JSON -/

def hex : Parser Nat :=
  Nat.foldM 4 (init := 0) fun _ _ value => do
    let some digit := "0123456789abcdef".toList.idxOf? (← next).toLower | reject "a bad escape"
    return 16 * value + digit

def escape : Parser Char := do
  let sign ← next
  if let some letter := ("\"\\/bfnrt".toList.zip "\"\\/\x08\x0c\n\r\t".toList).lookup sign then
    return letter
  ensure (sign == 'u') "a bad escape"
  let code ← hex
  if code < 0xd800 || 0xdfff < code then return .ofNat code
  let low ← if ← skips "\\u" then hex else pure 0
  unless code < 0xdc00 && 0xdc00 ≤ low && low ≤ 0xdfff do
    throw (.untaken "half a surrogate pair for a letter")
  return .ofNat (0x10000 + (code - 0xd800) * 0x400 + (low - 0xdc00))

/-- What follows an opening quote. -/
partial def quoted (read : String := "") : Parser String := do
  let read := read ++ (← span fun letter => ' ' ≤ letter && letter != '"' && letter != '\\')
  match ← next with
  | '"' => return read
  | '\\' => quoted (read.push (← escape))
  | _ => reject "a string holds a control character"

def blanks : Parser Unit := modify (·.dropWhile Char.isWhitespace)

/-- What follows an opening bracket. -/
def items {α} (item : Parser α) (closing : String) : Parser (List α) := do
  blanks
  if ← skips closing then return []
  let mut read := #[← item]
  while ← skips "," do read := read.push (← item)
  expect closing
  return read.toList

def jsonNumber : Parser Json := do
  let negative ← skips "-"
  let size ← if ← skips "0" then pure 0 else number
  let point ← skips "."
  if point then discard number
  let exponent ← skips "e" <||> skips "E"
  if exponent then discard <| (skips "+" <||> skips "-") *> number
  return if point || exponent then .fraction else .int (if negative then -size else size)

/-- A value that is nested less than `depth` deep. -/
def json : (depth : Nat) → Parser Json
  | 0 => reject "it is nested too deeply"
  | depth + 1 => blanks *> (do
    if ← skips "\"" then return .string (← quoted)
    if ← skips "[" then return .list (← items (json depth) "]")
    if ← skips "{" then
      let key := blanks *> expect "\"" *> quoted <* blanks <* expect ":"
      let fields ← items (return (← key, ← json depth)) "}"
      let keys := (fields.map (·.1)).mergeSort
      ensure ((keys.zip keys.tail).all fun (a, b) => a != b) "an object has the same key twice"
      return .object fields
    if ← skips "null" then return .null
    if ← skips "true" then return .bool true
    if ← skips "false" then return .bool false
    jsonNumber) <* blanks

/-! ## Rules -/

def isDash (letter : Char) : Bool := "-=‐‑‒–—―−ー".contains letter

def startsWithArrow : List Char → Bool
  | a :: '>' :: _ => isDash a
  | '<' :: a :: '>' :: _ => isDash a
  | '<' :: a :: b :: '>' :: _ => isDash a && isDash b
  | _ => false

/-- Blanks, signs of the notation and full-width forms are letters only within quotes. -/
def needsQuotes (letter : Char) : Bool :=
  letter ≤ ' ' || ('\x7f' ≤ letter && letter ≤ '\xa0') || ('\u2000' ≤ letter && letter ≤ '\u200f')
    || ('！' ≤ letter && letter ≤ '～') || "\u3000\"`*,;、､[]ε→⇒⟶⟹➡➔➜➝➞⇨⭢↦￫⇔↔⟷⟺⇄⇆⬌".contains letter

partial def bare (read : String := "") : Parser String := do
  let ahead := ((← get).take 4).copy.toList
  if ahead.head?.all needsQuotes || startsWithArrow ahead then return read
  bare (read.push (← next))

/-- `none` if nothing is written. -/
def side : Parser (Option Word) := skips " " *> (do
  if ← skips "\"" then return (← quoted).toList
  if ← skips "ε" then return some []
  return (some (← bare).toList).filter (· != [])) <* skips " "

def rule : Parser Rule := do
  let left ← side
  let rewrites ← skips "→" <||> skips "->"
  unless rewrites do ensure (← skips "⇔" <||> skips "<=>") "it has no arrow"
  let right ← side
  let limit ← if ← skips "[" then some <$> number <* expect "]" else pure none
  match rewrites, left, right with
  | true, _, _ => return ⟨.rewrite (left.getD []) (right.getD []), limit⟩
  | false, none, none => return ⟨.reverse, limit⟩
  | false, some [a], some [b] => return ⟨.swap a b, limit⟩
  | _, _, _ => reject "a swap takes one letter on each side"

/-! ## Patterns -/

def letter (signs : String) : Parser Char := do
  let escaped ← skips "\\"
  let letter ← next
  ensure (if escaped then !letter.isAlphanum else !signs.contains letter) s!"{letter} is misplaced"
  return letter

/-- What follows `[` or `[^`. There are no ranges, so `-` stands only first or last. -/
def members : Parser (List Char) := do
  let mut read := [← letter "[]"]
  while !(← skips "]") do
    if ← skips "-]" then return '-' :: read
    read := (← letter "[-") :: read
  return read

/-- A letter, or a choice of letters. -/
def single : Parser Pattern := do
  if ← skips "." then return .noneOf []
  if ← skips "[^" then return .noneOf (← members)
  if ← skips "[" then return .oneOf (← members)
  return .word [← letter "]{}*+?^$"]

def counted (part : Pattern) : Parser Pattern := do
  if ← skips "*" then return .repeated part 0 none
  if ← skips "+" then return .repeated part 1 none
  if ← skips "?" then return .repeated part 0 (some 1)
  unless ← skips "{" do return part
  let least ← number
  if ← skips "}" then return .repeated part least (some least)
  if ← skips ",}" then return .repeated part least none
  let most ← expect "," *> number <* expect "}"
  ensure (least ≤ most) "a repeat's numbers are out of order"
  return .repeated part least (some most)

partial def pattern : Parser Pattern := do
  let mut parts := []
  while (← get).front?.any (!"|)".contains ·) do
    let atom : Pattern ← do
      if ← skips "(?:" <||> skips "(" then pattern <* expect ")" else single
    parts := (← counted atom) :: parts
  let branch := parts.foldl (fun rest part => .both part rest) (.word [])
  if ← skips "|" then .either branch <$> pattern else return branch

end Parser

/-! ## The claim -/

def readJson (text : String) : Checked Json := (Parser.json 1000).whole text "it is not JSON"

def onlyKeys (json : Json) (keys : List String) : Checked Unit := do
  for (key, _) in ← json.toFields do ensure (keys.contains key) s!"the key {key.quote} is misplaced"

/-- The key that gives this end, and the end. -/
def readEnd (level : Json) (key : String) : Checked (String × Pattern) := do
  if (level.find? key).isSome then return (key, .word (← level.get key Json.toWord))
  let key := key ++ "_pattern"
  return (key, ← Parser.pattern.whole (← level.get key Json.toStr) "a pattern cannot be read")

def readLevel (level : Json) : Checked Level := do
  let rules ← level.get "rules" <| Json.toList fun rule => do
    Parser.rule.whole (← rule.toStr) "a rule cannot be read"
  let place ← level.get "match" Json.toStr
  ensure (place == "any" || place == "first") "\"match\" is neither any nor first"
  let (startKey, start) ← readEnd level "start"
  let (goalKey, goal) ← readEnd level "goal"
  discard <| level.get "name" Json.toStr
  onlyKeys level ["name", "rules", "match", startKey, goalKey]
  return { game := { rules, leftmost := place == "first" }, start, goal }

def readVerdict (certificate : Json) : Checked Verdict := do
  let number (key) := certificate.get key Json.toNat
  let unset (keys : List String) := keys.forM fun key =>
    certificate.get key fun value => ensure (value matches .null) "the verdict allows only null"
  match ← certificate.get "verdict" Json.toStr with
  | "shortest" =>
    unset ["max_steps"]
    ensure ((← number "lower_bound") == (← number "steps")) "\"lower_bound\" is not \"steps\""
    return .shortest (← number "steps")
  | "solvable" =>
    unset ["max_steps"]
    return .solvable (← number "steps") (← number "lower_bound")
  | "bounded" =>
    unset ["steps", "chain", "moves"]
    ensure ((← number "lower_bound") == (← number "max_steps") + 1)
      "\"lower_bound\" is not one more than \"max_steps\""
    return .bounded (← number "max_steps")
  | "unsolvable" =>
    unset ["steps", "lower_bound", "max_steps", "chain", "moves"]
    return .unsolvable
  | _ => reject "the verdict is unknown"

def readClaim (certificate : Json) : Checked (Level × Verdict) := do
  ensure (certificate.find? "format" == some (.string "chainproof-certificate"))
    "it is not a certificate"
  ensure ((← certificate.get "version" Json.toNat) ∈ [1, 2]) "its version is neither 1 nor 2"
  onlyKeys certificate ["format", "version", "level", "verdict", "steps", "lower_bound",
    "max_steps", "chain", "moves", "evidence", "sha256"]
  return (← certificate.get "level" readLevel, ← readVerdict certificate)

end Checker
