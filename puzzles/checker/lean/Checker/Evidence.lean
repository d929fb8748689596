import Checker.Statement
import Checker.Json

/-!
# What a kind of evidence must prove, and the facts about chains that all kinds use

A kind is a function whose result carries its own proof, so no check can be called without it.
-/

namespace Checker

/-- `some n`: no chain has fewer than `n` moves. `none`: there is no chain. -/
abbrev Bound := Option Nat

def Bound.Admits (bound : Bound) (moves : Nat) : Prop := ∃ n, bound = some n ∧ n ≤ moves

/-- Every chain from `start` to `goal` that keeps the limits has at least `bound` moves. -/
def Game.Needs (game : Game) (start goal : Word) (bound : Bound) : Prop :=
  ∀ used, game.Chain start used goal → game.Allows used → bound.Admits used.length

def Level.Needs (level : Level) (bound : Bound) : Prop :=
  ∀ moves, level.SolvedIn moves → bound.Admits moves

/-- A kind of evidence about a level whose ends are strings. -/
abbrev KindOnWords :=
  (game : Game) → (start goal : Word) → (evidence : Json) →
    Checked { bound // game.Needs start goal bound }

/-- A kind of evidence about any level. -/
abbrev Kind := (level : Level) → (evidence : Json) → Checked { bound // level.Needs bound }

@[simp] theorem Bound.admits_some {n moves} : Bound.Admits (some n) moves ↔ n ≤ moves := by
  simp [Bound.Admits]

@[simp] theorem Bound.admits_none {moves} : ¬ Bound.Admits none moves := by
  simp [Bound.Admits]

@[simp] theorem swapLetter_twice (a b letter) :
    swapLetter a b (swapLetter a b letter) = letter := by
  unfold swapLetter; grind

theorem Game.Chain.append {game : Game} {s t u first second} (ahead : game.Chain s first t)
    (behind : game.Chain t second u) : game.Chain s (first ++ second) u := by
  induction ahead with
  | nil => exact behind
  | cons move _ ih => exact .cons move (ih behind)

theorem Game.Chain.split {game : Game} {s u first second}
    (chain : game.Chain s (first ++ second) u) :
    ∃ t, game.Chain s first t ∧ game.Chain t second u := by
  induction first generalizing s with
  | nil => exact ⟨s, .nil s, chain⟩
  | cons number first ih =>
    cases chain with
    | cons move rest =>
      obtain ⟨t, ahead, behind⟩ := ih rest
      exact ⟨t, .cons move ahead, behind⟩

/-- `match: first` only takes moves away. -/
theorem Action.Turns.anywhere {action : Action} {leftmost s t} (turns : action.Turns leftmost s t) :
    action.Turns false s t := by
  cases action with
  | rewrite =>
    obtain ⟨before, after, hs, ht, _⟩ := turns
    exact ⟨before, after, hs, ht, by simp⟩
  | _ => exact turns

theorem Game.Allows.of_sublist {game : Game} {part used : List Nat} (allows : game.Allows used)
    (sub : part.Sublist used) : game.Allows part :=
  fun number rule limit hr hl => Nat.le_trans (sub.count_le _) (allows number rule limit hr hl)

/-- A number that says how to run a check. -/
def between (least most : Nat) (json : Json) : Checked Nat := do
  let value ← json.toNat
  ensure (least ≤ value && value ≤ most) "a value is out of range"
  return value

/-- `"direction"`: whether it is `forward`. -/
def Json.toDirection : Json → Checked Bool
  | .string "forward" => pure true
  | .string "backward" => pure false
  | _ => reject "a value is neither forward nor backward"

end Checker
