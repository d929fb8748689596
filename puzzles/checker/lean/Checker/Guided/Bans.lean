import Checker.Sweep.Table

/-!
# What a lasting letter bans

Call the letters that a move writes the *heirs* of the letter with which a table completes its left
side. A letter *lasts* if no move consumes it, or if it has an heir that is the same letter and
lasts. Then, until the chain ends, that letter stands to the left of whatever stood to its right,
and of all their heirs. None of these is ever its leftmost occurrence: it *bans* for them each rule
that has it as the whole left side.

So a table's letters are *tagged*: with some bans that hold for them, and with whether they may
last. Here words are *marked* with what truly lasts. Tags *fit* if they say no more than the marks.
-/

namespace Checker.Guided

structure Tagged where
  letter : Nat
  /-- A bit for each of the letters whose bans are followed, which are called `banning`. -/
  bans : Nat
  mayLast : Bool
  deriving DecidableEq, Hashable

instance : Sweep.Symbol Tagged := ⟨(·.letter), (·.mayLast)⟩

variable (banning : List Nat)

def isBanned (bans letter : Nat) : Bool := letter ∈ banning && bans.testBit (banning.idxOf letter)

/-- Each way to tag a letter that has these bans, with the bans for the letters after it. -/
def choices (bans letter : Nat) : List (Tagged × Nat) :=
  if letter ∈ banning ∧ ¬ isBanned banning bans letter then
    [(⟨letter, bans, true⟩, bans ||| 2 ^ banning.idxOf letter), (⟨letter, bans, false⟩, bans)]
  else [(⟨letter, bans, true⟩, bans)]

/-- The same in a right side, where a letter may be known not to last, or be given no choice. -/
def tagsOf (fleeting : Option Nat) (chooses : Bool) (bans letter : Nat) : List (Tagged × Nat) :=
  if fleeting = some letter then [(⟨letter, bans, false⟩, bans)]
  else if chooses then choices banning bans letter else [(⟨letter, bans, true⟩, bans)]

/-- Each way to tag a right side in which no letter `fleeting` lasts. Its first `choosing` letters
may add a ban. -/
def heirs (fleeting : Option Nat) (choosing bans : Nat) : List Nat → List (List Tagged)
  | [] => [[]]
  | letter :: rest =>
    (tagsOf banning fleeting (choosing ≠ 0 && rest ≠ []) bans letter).flatMap fun way =>
      (heirs fleeting (choosing - 1) way.2 rest).map (way.1 :: ·)

/-- Letters, each with whether it lasts. -/
abbrev Marked := List (Nat × Bool)

/-- All of these bans come from letters that last in `earlier`. -/
def Justified (earlier : Marked) (bans : Nat) : Prop :=
  ∀ letter, isBanned banning bans letter → (letter, true) ∈ earlier

/-- `Fits earlier marked word`: the tags fit the marks, where the letters `earlier` stand before. -/
inductive Fits : Marked → Marked → List Tagged → Prop
  | nil {earlier} : Fits earlier [] []
  | cons {earlier marked word} {a : Tagged} {lasts : Bool} :
      Justified banning earlier a.bans → (lasts → a.mayLast) →
      Fits ((a.letter, lasts) :: earlier) marked word →
      Fits earlier ((a.letter, lasts) :: marked) (a :: word)

variable {banning} {earlier marked more : Marked} {word : List Tagged} {bans : Nat}

theorem Justified.cons (justified : Justified banning earlier bans) (mark) :
    Justified banning (mark :: earlier) bans :=
  fun letter banned => .tail _ (justified letter banned)

theorem Fits.letters (fits : Fits banning earlier marked word) :
    word.map (·.letter) = marked.map (·.1) := by
  induction fits <;> simp [*]

theorem Fits.mayLast (fits : Fits banning earlier marked word) (all : ∀ mark ∈ marked, mark.2) :
    ∀ a ∈ word, a.mayLast := by
  induction fits <;> simp_all

theorem Fits.mono (fits : Fits banning earlier marked word)
    (keeps : ∀ letter, (letter, true) ∈ earlier → (letter, true) ∈ more) :
    Fits banning more marked word := by
  induction fits generalizing more with
  | nil => exact .nil
  | cons justified may _ ih =>
    exact .cons (fun letter banned => keeps _ (justified _ banned)) may (ih (by grind))

theorem Fits.append {rest} (first : Fits banning earlier marked word)
    (second : Fits banning (marked.reverse ++ earlier) more rest) :
    Fits banning earlier (marked ++ more) (word ++ rest) := by
  induction first with
  | nil => exact second
  | cons justified may _ ih => exact .cons justified may (ih (by simpa using second))

theorem Fits.split (fits : Fits banning earlier (marked ++ more) word) :
    ∃ first second, word = first ++ second ∧ Fits banning earlier marked first ∧
      Fits banning (marked.reverse ++ earlier) more second := by
  induction marked generalizing earlier word with
  | nil => exact ⟨[], word, rfl, .nil, fits⟩
  | cons mark marked ih =>
    obtain _ | ⟨justified, may, rest⟩ := fits
    obtain ⟨first, second, rfl, ahead, behind⟩ := ih rest
    exact ⟨_ :: first, second, rfl, .cons justified may ahead, by simpa using behind⟩

/-- One of the choices is right. -/
theorem exists_choice (justified : Justified banning earlier bans) (letter : Nat) (lasts : Bool) :
    ∃ (mayLast : Bool) (after : Nat),
      (⟨letter, bans, mayLast⟩, after) ∈ choices banning bans letter ∧ (lasts → mayLast) ∧
      Justified banning ((letter, lasts) :: earlier) after := by
  unfold choices
  split
  · cases lasts
    · exact ⟨false, bans, by simp, id, justified.cons _⟩
    · refine ⟨true, _, .head _, id, fun other banned => ?_⟩
      simp only [isBanned, Nat.testBit_or, Nat.testBit_two_pow, Bool.and_eq_true, Bool.or_eq_true,
        decide_eq_true_eq] at banned
      obtain ⟨listed, old | same⟩ := banned
      · exact .tail _ (justified other (by simp [isBanned, listed, old]))
      · have := List.getElem_idxOf (List.idxOf_lt_length_of_mem listed)
        simp only [← same, List.getElem_idxOf] at this
        exact this ▸ .head _
  · exact ⟨true, bans, .head _, by simp, justified.cons _⟩

theorem exists_heirs {fleeting : Option Nat} (choosing) (justified : Justified banning earlier bans)
    (fleets : ∀ letter, fleeting = some letter → (letter, true) ∉ marked) :
    ∃ word ∈ heirs banning fleeting choosing bans (marked.map (·.1)),
      Fits banning earlier marked word := by
  induction marked generalizing earlier bans choosing with
  | nil => exact ⟨[], .head _, .nil⟩
  | cons mark marked ih =>
    obtain ⟨letter, lasts⟩ := mark
    let ways := tagsOf banning fleeting (choosing ≠ 0 && marked.map (·.1) ≠ []) bans letter
    obtain ⟨mayLast, after, listed, may, next⟩ : ∃ (mayLast : Bool) (after : Nat),
        (⟨letter, bans, mayLast⟩, after) ∈ ways ∧ (lasts → mayLast) ∧
          Justified banning ((letter, lasts) :: earlier) after := by
      unfold ways tagsOf
      split
      · exact ⟨false, bans, .head _, by grind, justified.cons _⟩
      split
      · exact exists_choice justified ..
      · exact ⟨true, bans, .head _, by simp, justified.cons _⟩
    obtain ⟨word, has, fits⟩ := ih (choosing - 1) next (by grind)
    exact ⟨_, List.mem_flatMap.mpr ⟨_, listed, List.mem_map_of_mem has⟩,
      .cons (a := ⟨letter, bans, mayLast⟩) justified may fits⟩

def Tagged.heirs (a : Tagged) (banning right : List Nat) : List (List Tagged) :=
  Guided.heirs banning (if a.mayLast then none else some a.letter) 3 a.bans right

/-- One move back in a chain. The left side is `u ++ letter :: v`, and the right side has the marks
`right`. There are marks for the string before the move such that tags that fit them lead to tags
that fit after it. -/
theorem exists_marks (x right y : Marked) (u v : List Nat) (letter : Nat) :
    ∃ marked : Marked, marked.map (·.1) = x.map (·.1) ++ (u ++ letter :: (v ++ y.map (·.1))) ∧
      ∀ word, Fits banning [] marked word → ∃ x' u' a v' y', word = x' ++ (u' ++ a :: (v' ++ y')) ∧
        u'.map (·.letter) = u ∧ a.letter = letter ∧ v'.map (·.letter) = v ∧
        (isBanned banning a.bans letter → letter ∈ x.map (·.1)) ∧
        ∃ written ∈ a.heirs banning (right.map (·.1)),
          Fits banning [] (x ++ (right ++ y)) (x' ++ (written ++ y')) := by
  -- The letter lasts just if an heir that is the same letter does. The rest of the side does not.
  refine ⟨
    x ++ (u.map (·, false) ++ (letter, decide ((letter, true) ∈ right)) :: (v.map (·, false) ++ y)),
    by simp [Function.comp_def], fun word fits => ?_⟩
  obtain ⟨x', _, rfl, fits_x, fits⟩ := fits.split
  obtain ⟨u', _, rfl, fits_u, _ | @⟨_, _, _, a, _, justified, may, rest⟩⟩ := fits.split
  obtain ⟨v', y', rfl, fits_v, fits_y⟩ := rest.split
  have justified : Justified banning (x.reverse ++ []) a.bans := by
    simpa [Justified] using justified
  obtain ⟨written, has, fits_right⟩ := exists_heirs (marked := right)
    (fleeting := if a.mayLast then none else some a.letter) 3 justified (by grind)
  exact ⟨x', u', a, v', y', rfl, by simp [fits_u.letters, Function.comp_def], rfl,
    by simp [fits_v.letters, Function.comp_def],
    fun banned =>
      List.mem_map_of_mem (f := (·.1)) (a := (a.letter, true)) (by simpa using justified _ banned),
    written, has, fits_x.append (fits_right.append (fits_y.mono (by simp; grind)))⟩

end Checker.Guided
