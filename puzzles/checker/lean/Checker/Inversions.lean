import Checker.EndWeights

/-!
# Evidence `inversions`: the letters are too far from the goal's order

A word weighs the sum of the weights of its letters, and of its pairs of letters at any distance. A
move changes that by what it does within its own side, and by so much for each letter to its left
and to its right. If none of the latter is a gain, and the former is at most `most`, a chain gains
at most `most` with each move.
-/

namespace Checker.Inversions

variable (letter : Char → Int) (pair : Char → Char → Int)

def weight : Word → Int
  | [] => 0
  | c :: w => letter c + weigh (pair c) w + weight w

/-- The pairs of a letter of `w` with the later letter `y`. -/
def ending (w : Word) (y : Char) : Int := weigh (pair · y) w

theorem weight_append (u v : Word) :
    weight letter pair (u ++ v) =
      weight letter pair u + weigh (ending pair u) v + weight letter pair v := by
  have longer (c u) :
      weigh (ending pair (c :: u)) v = weigh (pair c) v + weigh (ending pair u) v := by
    induction v <;> simp only [weigh_nil, weigh_cons, ending, *] <;> omega
  have none : weigh (ending pair []) v = 0 := by clear longer; induction v <;> simp [ending, *]
  induction u <;> simp only [List.nil_append, List.cons_append, weight, weigh_append, *] <;> omega

/-- A rewrite gains at most `most` within its side, and nothing from the letters around it. -/
def GainsAtMost (letters : List Char) (most : Nat) : Action → Bool
  | .rewrite left right =>
    weight letter pair right ≤ weight letter pair left + most ∧ ∀ c ∈ letters,
      weigh (pair c) right ≤ weigh (pair c) left ∧ ending pair right c ≤ ending pair left c
  | _ => false

theorem gain_le {letters most action leftmost s t}
    (gains : GainsAtMost letter pair letters most action)
    (turns : action.Turns leftmost s t) (known : s ⊆ letters) :
    weight letter pair t ≤ weight letter pair s + most := by
  obtain ⟨left, right⟩ | _ | _ := action <;>
    simp only [GainsAtMost, decide_eq_true_eq, reduceCtorEq] at gains
  obtain ⟨before, after, rfl, rfl, -⟩ := turns
  simp only [List.append_subset] at known
  induction before with
  | nil =>
    have : weigh (ending pair right) after ≤ weigh (ending pair left) after := by
      induction after with
      | nil => simp
      | cons c after ih =>
        rw [List.cons_subset] at known
        exact Int.add_le_add (gains.2 c known.2.1).2 (ih ⟨known.1, known.2.2⟩)
    simp only [List.nil_append, weight_append]
    omega
  | cons c before ih =>
    rw [List.cons_subset] at known
    have := And.intro (gains.2 c known.1.1.1).1 (ih ⟨⟨known.1.1.2, known.1.2⟩, known.2⟩)
    simp only [List.cons_append, weight, weigh_append]
    omega

def check : KindOnWords := fun game start goal evidence => do
  let weights ← evidence.get "weights" Json.toWeights
  let letter (c : Char) := weights [c]
  let pair (x y : Char) := weights [x, y]
  let most ← evidence.get "most" Json.toNat
  ensure (0 < most) "\"most\" is out of range"
  let level : Level := ⟨game, .word start, .word goal⟩
  let letters := level.alphabet
  let ⟨gains⟩ ← require (∀ rule ∈ game.usable, GainsAtMost letter pair letters most rule.1.action)
    "a rule gains too much, or is no rewrite"
  have gained {s used t} (chain : game.Chain s used t) (allows : game.Allows used)
      (known : s ⊆ letters) :
      weight letter pair t ≤ weight letter pair s + (most * used.length : Nat) := by
    induction chain with
    | nil => simp
    | cons move _ ih =>
      obtain ⟨rule, found, turns⟩ := move
      have := gain_le letter pair (gains _ (Game.mem_usable found allows)) turns known
      have := ih allows.tail
          (Level.Steps.letters (level := level) (forward := true) found turns known)
      simp only [List.length_cons, Nat.mul_succ]
      omega
  let gap := (weight letter pair goal - weight letter pair start).toNat
  return ⟨some (if gap = 0 then 0 else (gap - 1) / most + 1), fun used chain allows => by
    have := gained chain allows fun c mem =>
      Level.mem_alphabet.2 (by simp [level, Level.letters, Pattern.letters, mem])
    rw [Bound.admits_some]
    split
    · omega
    · exact Nat.div_lt_of_lt_mul (by omega)⟩

end Checker.Inversions
