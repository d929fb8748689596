import Checker.Guided.Bans
import Checker.Sweep.Frames

/-!
# A chain of leftmost moves is a run of a machine on tagged letters

Going back from the goal, where all letters last, each string of a chain gets its marks. Any tags
that fit them have a run with the chain's moves, though a banned letter completes no left side by
itself. Bans go from left to right, so a mirrored machine reads them backwards.
-/

namespace Checker.Guided

open Sweep

def orient {α} (mirrored : Bool) (word : List α) : List α := if mirrored then word.reverse else word

@[simp] theorem orient_orient {α} {mirrored} {word : List α} :
    orient mirrored (orient mirrored word) = word := by
  cases mirrored <;> simp [orient]

theorem map_orient {α β} {mirrored} {word : List α} {f : α → β} :
    (orient mirrored word).map f = orient mirrored (word.map f) := by
  cases mirrored <;> simp [orient]

structure Tagging extends View where
  banning : List Nat

namespace Tagging

variable (tagging : Tagging)

def read (word : Word) : List Nat := tagging.marked (tagging.frameOf []) word

/-- The images, each with whether a ban stops it. One that takes the next letter along has another
left side than it seems to have. -/
def images : List (Image × Bool) := tagging.actions.flatMap fun
  | (rule, .rewrite left right) =>
    let spell := tagging.spell (tagging.frameOf [])
    (padded tagging.letters.length rule (spell left) (spell right)).map
      (·, left.length = 1 && right ≠ [])
  | _ => []

/-- Each right side that the letter may write by completing the image. -/
def written (a : Tagged) (entry : Image × Bool) : List (List Tagged) :=
  if a.letter ≠ entry.1.last ∨ entry.2 ∧ isBanned tagging.banning a.bans a.letter then []
  else (a.heirs tagging.banning (orient tagging.mirrored entry.1.right)).map
    (orient tagging.mirrored)

/-- It has moves only for the letters `known`. -/
def machine (goal : List Nat) (known : List Tagged) : Machine Tagged where
  columns := goal.length
  Commits column a := a.mayLast ∧ goal[column]? = some a.letter
  Rewrites _ below a right := a ∈ known ∧
    ∃ entry ∈ tagging.images, below.map (·.letter) = entry.1.below ∧ right ∈ tagging.written a entry

def Keeps (known : List Tagged) : Prop :=
  ∀ a ∈ known, ∀ entry ∈ tagging.images, ∀ right ∈ tagging.written a entry, ∀ b ∈ right, b ∈ known

instance {known} : Decidable (tagging.Keeps known) := by unfold Keeps; infer_instance

/-- The string has marks such that all known tags that fit them have a run. -/
def Finishes (goal : List Nat) (known : List Tagged) (string used : List Nat) : Prop :=
  ∃ marked : Marked, marked.map (·.1) = orient tagging.mirrored string ∧
    ∀ word, Fits tagging.banning [] marked word → word ⊆ known →
      (tagging.machine goal known).Run 0 [] (orient tagging.mirrored word) used

variable {tagging} {goal : List Nat} {known : List Tagged}

theorem finishes_goal : tagging.Finishes goal known goal [] := by
  refine ⟨(orient tagging.mirrored goal).map (·, true),
    by simp [Function.comp_def], fun word fits _ => ?_⟩
  have letters : (orient tagging.mirrored word).map (·.letter) = goal := by
    simp [map_orient, fits.letters, Function.comp_def]
  have may := fits.mayLast (by simp)
  refine .commit_all _ _ (by simp [machine, ← letters]) fun i a found =>
    ⟨may a ?_, by simp [← letters, found]⟩
  have := List.mem_of_getElem? found
  grind [orient]

theorem Finishes.move {entry before after used} (keeps : tagging.Keeps known)
    (listed : entry ∈ tagging.images)
    (leftmost : entry.2 → entry.1.last ∉ if tagging.mirrored then after else before)
    (finishes : tagging.Finishes goal known (before ++ (entry.1.right ++ after)) used) (rule) :
    tagging.Finishes goal known (before ++ (entry.1.below.reverse ++ entry.1.last :: after))
      (rule :: used) := by
  obtain ⟨marked, letters, runs⟩ := finishes
  obtain ⟨image, bannable⟩ := entry
  -- The string as it is written: `x`, the left side `u ++ last :: v`, and `y`.
  obtain ⟨x, right, y, rfl, is_x, is_right, is_y⟩ : ∃ x right y, marked = x ++ (right ++ y) ∧
      x.map (·.1) = (if tagging.mirrored then after.reverse else before) ∧
      right.map (·.1) = orient tagging.mirrored image.right ∧
      y.map (·.1) = (if tagging.mirrored then before.reverse else after) := by
    cases mirrored : tagging.mirrored <;>
      simp [orient, mirrored, List.map_eq_append_iff] at letters <;>
      obtain ⟨x, _, rfl, _, right, y, rfl, _⟩ := letters <;>
      exact ⟨x, right, y, by simp_all [orient]⟩
  obtain ⟨marked, letters, leads⟩ := exists_marks (banning := tagging.banning) x right y
    (if tagging.mirrored then [] else image.below.reverse)
    (if tagging.mirrored then image.below else []) image.last
  refine ⟨marked,
    by cases mirrored : tagging.mirrored <;> simp [letters, is_x, is_y, orient, mirrored],
    fun word fits all_known => ?_⟩
  obtain ⟨x', u, a, v, y', rfl, is_u, is_last, is_v, banned, heirs, has, fits⟩ := leads word fits
  have writes : orient tagging.mirrored heirs ∈ tagging.written a (image, bannable) := by
    rw [written, if_neg (by rw [is_x] at banned; grind), ← is_right]
    exact List.mem_map_of_mem has
  have is_known : a ∈ known := all_known (by simp)
  have run := runs _ fits fun b has => by
    have := keeps a is_known _ listed _ writes b
    have := @all_known b
    grind [orient]
  have rewrites (below) (letters : below.map (·.letter) = image.below) :
      (tagging.machine goal known).Rewrites rule below a (orient tagging.mirrored heirs) :=
    ⟨is_known, _, listed, letters, writes⟩
  cases mirrored : tagging.mirrored <;> simp [orient, mirrored] at is_u is_v run rewrites ⊢
  · simpa [is_v] using run.rewrite (rewrites u.reverse (by simp [is_u]))
  · simpa [is_u] using run.rewrite (rewrites v is_v)

theorem spell_last {word} : tagging.spell (tagging.frameOf []) word =
    orient tagging.mirrored (word.map tagging.letters.idxOf) := by
  have same (letter) : tagging.image (tagging.frameOf []) letter = letter := by
    by_cases has : letter ∈ tagging.letters <;>
      simp [View.image, View.frameOf, has, List.idxOf_lt_length_of_mem]
  simp only [View.spell, same]
  rfl

/-- A leftmost move is that of an image. If a ban can stop it, its letter is not further left. -/
theorem exists_image {rule left right s t} (listed : (rule, .rewrite left right) ∈ tagging.actions)
    (turns : (Action.rewrite left right).Turns true s t) :
    ∃ entry ∈ tagging.images, ∃ before after,
      tagging.read s = before ++ (entry.1.below.reverse ++ entry.1.last :: after) ∧
      tagging.read t = before ++ (entry.1.right ++ after) ∧
      (entry.2 → entry.1.last ∉ if tagging.mirrored then after else before) := by
  by_cases bannable : left.length = 1 ∧ right ≠ []
  · obtain ⟨letter, rfl⟩ := List.length_eq_one_iff.mp bannable.1
    obtain ⟨x, y, rfl, rfl, first⟩ := turns
    have has : letter ∈ tagging.letters := tagging.has_letters _ listed (by simp [Action.letters])
    have inside := List.idxOf_lt_length_of_mem has
    have absent : tagging.letters.idxOf letter ∉ x.map tagging.letters.idxOf := fun found => by
      obtain ⟨other, earlier, same⟩ := List.mem_map.mp found
      obtain rfl : other = letter := by
        have found := List.getElem_idxOf (same ▸ inside)
        simpa only [same, List.getElem_idxOf] using found.symm
      obtain ⟨u, v, rfl⟩ := List.append_of_mem earlier
      have := first rfl u (v ++ other :: y) (by simp)
      simp at this; omega
    let spell := tagging.spell (tagging.frameOf [])
    obtain ⟨next, rest, split⟩ := List.exists_cons_of_ne_nil (l := spell right)
      (by cases mirrored : tagging.mirrored <;>
        simp [spell, spell_last, orient, mirrored, bannable])
    refine ⟨(⟨rule, [], tagging.letters.idxOf letter, spell right⟩, true),
      List.mem_flatMap.mpr ⟨_, listed, ?_⟩,
      spell (if tagging.mirrored then y else x),
      spell (if tagging.mirrored then x else y) ++ [tagging.letters.length], ?_⟩
    · simp only [spell] at split
      simp [spell, split, spell_last (word := [letter]), orient, padded, bannable]
    · cases mirrored : tagging.mirrored <;>
        simp [spell, read, View.marked, spell_last, orient, mirrored, absent, Nat.ne_of_lt inside,
          -List.mem_map]
  · obtain ⟨image, has, before, after, _, was, is⟩ :=
      tagging.toView.exists_image rule (tagging.frameOf []) turns.anywhere
    exact ⟨_, List.mem_flatMap.mpr ⟨_, listed, List.mem_map_of_mem has⟩, before, after, was, is,
      fun stops => absurd (by simpa using stops) bannable⟩

theorem finishes_of_steps {s moves t} (steps : Steps tagging.actions true s moves t)
    (plain : tagging.turns = []) (keeps : tagging.Keeps known) :
    tagging.Finishes (tagging.read t) known (tagging.read s) (rewritesOf moves) := by
  induction steps with
  | nil => exact finishes_goal
  | cons listed turns _ ih =>
    obtain ⟨rule, left, right, rfl⟩ := exists_sides (List.filter_eq_nil_iff.mp plain _ listed)
    obtain ⟨entry, listed, before, after, was, is, first⟩ := exists_image listed turns
    exact was ▸ (is ▸ ih).move keeps listed first rule

end Checker.Guided.Tagging
