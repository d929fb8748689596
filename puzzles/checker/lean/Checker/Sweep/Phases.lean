import Checker.Sweep.Machine

/-!
# Rewriting in phases

A chain's reversals and swaps cut it into *phases*, each with its own image of the rules (see
`Frames.lean`). One sweep can make the moves of all phases: a letter carries the phase that wrote
it, and no rule of an earlier phase may take it. Of the phases that have the same rule the earliest
will do, since its letters allow all that a later one's would.
-/

namespace Checker.Sweep

/-- A rule as a phase has it. Its left side is `below.reverse` and then `last`. -/
structure Image where
  rule : Nat
  below : List Nat
  last : Nat
  right : List Nat
  deriving DecidableEq, Hashable

/-- `Derives goal phases word used`: the phases, in their order, rewrite the word into the goal. -/
inductive Derives (goal : List Nat) : List (List Image) → List Nat → List Nat → Prop
  | finish {images phases} : Derives goal (images :: phases) goal []
  | move {images phases image before after used} : image ∈ images →
      Derives goal (images :: phases) (before ++ (image.right ++ after)) used →
      Derives goal (images :: phases) (before ++ (image.below.reverse ++ image.last :: after))
        (image.rule :: used)
  | turn {images phases word used} :
      Derives goal phases word used → Derives goal (images :: phases) word used

structure Written where
  letter : Nat
  phase : Nat
  deriving DecidableEq, Hashable

def writtenIn (phase : Nat) (word : List Nat) : List Written := word.map (⟨·, phase⟩)

@[simp] theorem letters_writtenIn {phase word} : (writtenIn phase word).map (·.letter) = word := by
  simp [writtenIn, Function.comp_def]

/-- The phases before this one that have the image too. -/
def earlierPhases (phases : List (List Image)) (image : Image) (phase : Nat) : List Nat :=
  (List.range phase).filter fun earlier => image ∈ phases.getD earlier []

def mayTake (phase : Nat) (left : List Written) : Bool := left.all (·.phase ≤ phase)

def phased (goal : List Nat) (phases : List (List Image)) : Machine Written where
  columns := goal.length
  Commits column a := goal[column]? = some a.letter
  Rewrites rule below last right := ∃ phase, ∃ image ∈ phases.getD phase [],
    rule = image.rule ∧ below.map (·.letter) = image.below ∧ last.letter = image.last ∧
    right = writtenIn phase image.right ∧ mayTake phase (last :: below) ∧
    ∀ earlier ∈ earlierPhases phases image phase, ¬ mayTake earlier (last :: below)

theorem exists_earliest {phases : List (List Image)} {image left} (phase : Nat)
    (has : image ∈ phases.getD phase []) (may : mayTake phase left) :
    ∃ first ≤ phase, image ∈ phases.getD first [] ∧ mayTake first left ∧
      ∀ earlier ∈ earlierPhases phases image first, ¬ mayTake earlier left := by
  induction phase using Nat.strongRecOn with | ind phase ih =>
  by_cases better : ∃ earlier ∈ earlierPhases phases image phase, mayTake earlier left
  · obtain ⟨earlier, listed, may⟩ := better
    simp only [earlierPhases, List.mem_filter, List.mem_range, decide_eq_true_eq] at listed
    obtain ⟨first, _, found⟩ := ih earlier listed.1 listed.2 may
    exact ⟨first, by omega, found⟩
  · exact ⟨phase, by omega, has, may, by grind⟩

theorem Derives.run_from {goal phases rest word used} (derives : Derives goal rest word used)
    (phase : Nat) (left : phases.drop phase = rest) (written : List Written)
    (letters : written.map (·.letter) = word) (old : ∀ a ∈ written, a.phase ≤ phase) :
    (phased goal phases).Run 0 [] written used := by
  induction derives generalizing phase written with
  | finish =>
    exact .commit_all _ _ (by simp [phased, ← letters]) (by simp +contextual [phased, ← letters])
  | turn _ ih => exact ih (phase + 1) (by simp [← List.tail_drop, left]) _ letters (by grind)
  | @move images _ image _ _ _ has _ ih =>
    simp only [List.map_eq_append_iff, List.map_eq_cons_iff] at letters
    obtain ⟨before, _, rfl, rfl, begun, _, rfl, below, last, after, rfl, is_last, rfl⟩ := letters
    have current : phases.getD phase [] = images := by simp [← List.head?_drop, left]
    obtain ⟨first, _, has, may, earliest⟩ :=
      exists_earliest (left := last :: begun.reverse) phase (current ▸ has)
        (by simp [mayTake]; grind)
    have run := ih phase left (before ++ (writtenIn first image.right ++ after)) (by simp)
      (by simp only [writtenIn]; grind)
    simpa using run.rewrite (machine := phased goal phases) (below := begun.reverse)
      ⟨first, image, has, rfl, by simp [below], is_last, rfl, may, earliest⟩

theorem Derives.run {goal phases word used} (derives : Derives goal phases word used) :
    (phased goal phases).Run 0 [] (writtenIn 0 word) used :=
  derives.run_from 0 rfl _ letters_writtenIn (by simp [writtenIn])

end Checker.Sweep
