/-!
# The rules of the game, and what a verdict means

This file imports nothing. With the reading of a certificate (`Json.lean` and `Reading.lean`), it is
all that one must read to know what the theorem in `Check.lean` says.
-/

namespace Checker

abbrev Word := List Char

inductive Action
  | rewrite (left right : Word) -- `left→right`
  | reverse -- `⇔`
  | swap (a b : Char) -- `a⇔b`
  deriving DecidableEq

structure Rule where
  action : Action
  /-- How often a chain may use it; `none` for no limit. -/
  limit : Option Nat

structure Game where
  rules : List Rule
  /-- `match: first` -/
  leftmost : Bool

def swapLetter (a b letter : Char) : Char :=
  if letter = a then b else if letter = b then a else letter

/-- One use of an action can turn `s` into `t`. -/
def Action.Turns (leftmost : Bool) (s t : Word) : Action → Prop
  | .rewrite left right =>
    ∃ before after, s = before ++ left ++ after ∧ t = before ++ right ++ after ∧
      (leftmost → ∀ before' after', s = before' ++ left ++ after' → before.length ≤ before'.length)
  | .reverse => t = s.reverse
  | .swap a b => t = s.map (swapLetter a b)

/-- The rule with this number, counted from 0, can turn `s` into `t`. -/
def Game.Move (game : Game) (s : Word) (number : Nat) (t : Word) : Prop :=
  ∃ rule, game.rules[number]? = some rule ∧ rule.action.Turns game.leftmost s t

/-- `game.Chain s used t`: the rules with the numbers `used`, in order, can turn `s` into `t`. -/
inductive Game.Chain (game : Game) : Word → List Nat → Word → Prop
  | nil (s) : Chain game s [] s
  | cons {s number t used u} : game.Move s number t → Chain game t used u →
      Chain game s (number :: used) u

/-- No rule is used more often than its limit. -/
def Game.Allows (game : Game) (used : List Nat) : Prop :=
  ∀ number rule limit, game.rules[number]? = some rule → rule.limit = some limit →
    used.count number ≤ limit

/-- A start or a goal. In most levels, both are a `word`. -/
inductive Pattern
  | word (word : Word)
  | oneOf (letters : List Char) -- `[ab]`
  | noneOf (letters : List Char) -- `[^ab]`, and `.`
  | both (first second : Pattern) -- `xy`
  | either (first second : Pattern) -- `x|y`
  | repeated (part : Pattern) (least : Nat) (most : Option Nat) -- `x{2,5}`, `x*`, `x+`, `x?`

def Pattern.Matches : Pattern → Word → Prop
  | .word w, s => s = w
  | .oneOf letters, s => ∃ letter, letter ∈ letters ∧ s = [letter]
  | .noneOf letters, s => ∃ letter, letter ∉ letters ∧ s = [letter]
  | .both p q, s => ∃ u v, s = u ++ v ∧ p.Matches u ∧ q.Matches v
  | .either p q, s => p.Matches s ∨ q.Matches s
  | .repeated p least most, s => ∃ parts : List Word, s = parts.flatten ∧
      (∀ part ∈ parts, p.Matches part) ∧ least ≤ parts.length ∧ ∀ n ∈ most, parts.length ≤ n

structure Level where
  game : Game
  start : Pattern
  goal : Pattern

def Action.letters : Action → List Char
  | .rewrite left right => left ++ right
  | .reverse => []
  | .swap a b => [a, b]

def Pattern.letters : Pattern → List Char
  | .word letters | .oneOf letters | .noneOf letters => letters
  | .both p q | .either p q => p.letters ++ q.letters
  | .repeated p _ _ => p.letters

/-- The letters that a level names. In a start, `.` and `[^ab]` range over these. -/
def Level.letters (level : Level) : List Char :=
  level.game.rules.flatMap (·.action.letters) ++ level.start.letters ++ level.goal.letters

/-- A chain of so many moves leads from a start to a goal, within the limits. -/
def Level.SolvedIn (level : Level) (moves : Nat) : Prop :=
  ∃ s used t, level.start.Matches s ∧ s ⊆ level.letters ∧ level.goal.Matches t ∧
    level.game.Chain s used t ∧ level.game.Allows used ∧ used.length = moves

inductive Verdict
  | shortest (steps : Nat)
  | solvable (steps lowerBound : Nat)
  | bounded (maxSteps : Nat)
  | unsolvable

def Verdict.Holds (level : Level) : Verdict → Prop
  | .shortest steps => level.SolvedIn steps ∧ ∀ n, level.SolvedIn n → steps ≤ n
  | .solvable steps lowerBound => level.SolvedIn steps ∧ ∀ n, level.SolvedIn n → lowerBound ≤ n
  | .bounded maxSteps => ∀ n, level.SolvedIn n → maxSteps < n
  | .unsolvable => ∀ n, ¬ level.SolvedIn n

end Checker
