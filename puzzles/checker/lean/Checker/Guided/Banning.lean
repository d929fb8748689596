import Checker.Guided.Gauge
import Checker.Guided.Tagging
import Checker.Sweep.Building

/-!
# A gauge that follows bans, for a level without turns

A table of the sweep is made for tagged letters. Each string of a chain has a choice of tags that
fits its marks. That choice has a run, and so a path that costs no more than the rest of the chain.
-/

namespace Checker.Guided

open Sweep

namespace Tagging

variable (tagging : Tagging)

abbrev contexts : Nat := 2 ^ tagging.banning.length

/-- Every tagged letter, with the bans after it. -/
def allChoices : List (Tagged × Nat) :=
  (List.range (tagging.letters.length + 1)).flatMap fun letter =>
    (List.range tagging.contexts).flatMap fun bans => choices tagging.banning bans letter

def known : List Tagged := tagging.allChoices.map (·.1)

def rewrites (price : Nat) : List (Rewrite Tagged) :=
  tagging.images.flatMap fun entry => tagging.known.flatMap fun a =>
    (tagging.written a entry).map (⟨entry.1.below, a, ·, price⟩)

def reader (setting : Setting) (table : Table Tagged) : Reader where
  contexts := tagging.contexts
  size := setting.size
  final := setting.final
  ways := tagging.allChoices.map fun (a, after) =>
    if tagging.mirrored then ⟨a.letter, after, a.bans, table.matrix [a]⟩
    else ⟨a.letter, a.bans, after, table.matrix [a]⟩

variable {tagging} {setting : Setting} {table : Table Tagged} {price : Nat}

theorem consistent (sound : table.Sound setting)
    (allows : ∀ rule ∈ tagging.rewrites price, table.Allows setting rule) :
    Sweep.Automaton.Consistent
      ⟨setting.width, table.Takes setting, fun a => table.Pops setting a.letter⟩
      (tagging.machine setting.goal tagging.known) fun _ => price where
  has_shape := setting.has_shape
  commit commits := sound.commit commits.1 commits.2
  push inside pops := ⟨pops.1, sound.push inside pops⟩
  complete := by
    rintro _ below a right ⟨is_known, entry, listed, letters, writes⟩
    have := allows _ (List.mem_flatMap.mpr
      ⟨_, listed, List.mem_flatMap.mpr ⟨a, is_known, List.mem_map_of_mem writes⟩⟩)
    simp only [Table.Allows, ← letters, Path.map] at this
    exact this

/-- The edges for tagged letters, as edges for plain ones from context to context. -/
def Chooses (tagging : Tagging) (edges : Edges Tagged) : Edges Nat (Nat × Nat) :=
  fun letter (bans, q) (after, r) cost => bans < tagging.contexts ∧ after < tagging.contexts ∧
    ∃ mayLast, (⟨letter, bans, mayLast⟩, after) ∈ tagging.allChoices ∧
      edges ⟨letter, bans, mayLast⟩ q r cost

theorem exists_tags {earlier bans} (marked : Marked)
    (justified : Justified tagging.banning earlier bans) (inside : bans < tagging.contexts)
    (letters : ∀ letter ∈ marked.map (·.1), letter ≤ tagging.letters.length) :
    ∃ word last, last < tagging.contexts ∧ Fits tagging.banning earlier marked word ∧
      word ⊆ tagging.known ∧ ∀ {edges q r n}, Path edges q word r n →
        Path (tagging.Chooses edges) (bans, q) (marked.map (·.1)) (last, r) n := by
  induction marked generalizing earlier bans with
  | nil => exact ⟨[], bans, inside, .nil, by simp, by simp [Path]⟩
  | cons mark marked ih =>
    obtain ⟨is_letter, letters⟩ := List.forall_mem_cons.mp letters
    obtain ⟨mayLast, after, chosen, may, next⟩ := exists_choice justified mark.1 mark.2
    have stays : after < tagging.contexts := by
      have (has : mark.1 ∈ tagging.banning) :=
        Nat.or_lt_two_pow inside
          (Nat.pow_lt_pow_right (by decide) (List.idxOf_lt_length_of_mem has))
      unfold choices at chosen
      split at chosen <;> grind
    have listed : _ ∈ tagging.allChoices := List.mem_flatMap.mpr
      ⟨_, List.mem_range.mpr (Nat.lt_succ_of_le is_letter),
        List.mem_flatMap.mpr ⟨_, List.mem_range.mpr inside, chosen⟩⟩
    obtain ⟨word, last, ends, fits, all_known, paths⟩ := ih next stays letters
    exact ⟨_, last, ends, .cons (a := ⟨mark.1, bans, mayLast⟩) justified may fits,
      List.cons_subset.mpr ⟨List.mem_map_of_mem listed, all_known⟩,
      fun ⟨m, i, j, edge, rest, sum⟩ =>
        ⟨(after, m), i, j, ⟨inside, stays, _, listed, edge⟩, paths rest, sum⟩⟩

theorem accepts {s used} (sound : table.Sound setting)
    (allows : ∀ rule ∈ tagging.rewrites price, table.Allows setting rule)
    (finishes : tagging.Finishes setting.goal tagging.known (tagging.read s) used) :
    ∃ n ≤ used.length * price, (tagging.reader setting table).Accepts (tagging.read s) n := by
  obtain ⟨marked, letters, runs⟩ := finishes
  obtain ⟨word, last, ends, fits, all_known, paths⟩ := tagging.exists_tags (earlier := []) marked
    (show Justified _ _ 0 by simp [Justified, isBanned]) (Nat.two_pow_pos _) fun letter has => by
      refine tagging.marked_le (frame := tagging.frameOf []) (word := s) letter ?_
      rw [letters] at has
      grind [orient, read]
  obtain ⟨n, paid, path⟩ := (consistent sound allows).path (runs word fits all_known)
  refine ⟨n, by simpa [List.map_const'] using paid, ?_⟩
  cases mirrored : tagging.mirrored <;>
    simp only [orient, mirrored, if_true, Bool.false_eq_true, if_false] at path letters
  · refine ⟨0, last, Nat.two_pow_pos _, (letters ▸ paths path).mono ?_⟩
    exact fun _ _ _ _ _ ⟨source, target, _, listed, known, reached, edge⟩ =>
      ⟨source, target, known, reached, _, List.mem_map.mpr ⟨_, listed, by simp [mirrored]⟩, edge⟩
  · have path := (paths (word.reverse_reverse ▸ path.reverse)).reverse
    rw [letters, List.reverse_reverse] at path
    refine ⟨last, 0, ends, path.mono ?_⟩
    exact fun _ _ _ _ _ ⟨source, target, _, listed, known, reached, edge⟩ =>
      ⟨target, source, known, reached, _, List.mem_map.mpr ⟨_, listed, by simp [mirrored]⟩, edge⟩

end Tagging

def Recipe.banning (recipe : Recipe) (view : View) (goal : Word) (plain : view.turns = [])
    (Holds : Actions → Prop) : Option (Gauge view goal Holds) := do
  let tagging : Tagging := ⟨recipe.view view, recipe.bans.map view.letters.idxOf⟩
  let setting := tagging.setting goal 0 recipe.height 1
  let ⟨table, sound, allows, _⟩ ← Table.make setting
    ⟨tagging.known, tagging.rewrites recipe.price, recipe.deposit, recipe.ceiling⟩ []
  if keeps : tagging.Keeps tagging.known then some {
    read := fun _ => tagging.read, price := recipe.price, reader := tagging.reader setting table
    admissible := fun steps _ =>
      tagging.accepts sound allows (tagging.finishes_of_steps steps plain keeps) }
  else none

end Checker.Guided
