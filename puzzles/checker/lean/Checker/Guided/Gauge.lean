import Checker.Guided.Strings
import Checker.Guided.Tagging
import Checker.Sweep.Building

/-!
# A heuristic for whole strings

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
      have := tagging.spell_le (frame := tagging.frameOf []) (word := s) letter
      rw [letters] at has
      grind [orient, read, View.marked]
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

structure Gauge (game : Game) (goal : Word) where
  read : Word → List Nat
  /-- What a move pays. -/
  price : Nat
  reader : Reader
  admissible {s used} : game.Chain s used goal → game.Allows used →
    ∃ n ≤ used.length * price, reader.Accepts (read s) n
  memory : reader.Memory := {}

def Gauge.make (game : Game) (start goal : Word) (json : Json) : Checked (Gauge game goal) := do
  let ⟨leftmost⟩ ← require game.leftmost "its rules match anywhere"
  let view := View.make (usable game) (start ++ goal) (← json.get "mirrored" Json.toBool)
  let ⟨plain⟩ ← require (view.turns = []) "it has a reversal or a swap"
  let first ← json.get "first" (between 0 2)
  let price := first + (← json.get "last" (between (1 - first) (2 - first)))
  let bans ← json.get "bans" Json.toWord
  ensure (bans.length ≤ 4) "it follows more than 4 bans"
  let tagging : Tagging := ⟨view, bans.map view.letters.idxOf⟩
  let ⟨keeps⟩ ← require (tagging.Keeps tagging.known) "a move writes a tag that no table has"
  let height ← json.get "height" (between 1 8)
  let setting := Setting.make (tagging.read goal) (tagging.images.map (·.1.below)) height 1
  let ceiling := (← json.get "ceiling" (between 1 127)).toUInt8
  let some ⟨table, sound, allows, _⟩ :=
      Table.make setting ⟨tagging.known, tagging.rewrites price, first, ceiling⟩ []
    | reject "a table fails its test"
  return {
    read := tagging.read, price, reader := tagging.reader setting table
    admissible := fun chain within =>
      tagging.accepts sound allows
        (tagging.finishes_of_chain chain within leftmost rfl plain keeps) }

end Checker.Guided
