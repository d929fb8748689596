import Checker.Guided.Gauge

/-!
# Gauges for a level with turns

No ban outlasts a turn, so these are the sweep's own tables. For an outline with few turns that is
its node's table. All other outlines share the rough one.
-/

namespace Checker.Guided

open Sweep

/-- Which gauges an outline gets: its own if it has fewer than `counted` turns, or else the
rough. -/
def keyOf (counted : Nat) (outline : Nat × Frame) : Option (Nat × Frame) :=
  if outline.1 < counted then some outline else none

/-- The plans that the gauges of a key must hold for. -/
def Keyed (view : View) (most counted : Nat) (key : Option (Nat × Frame)) (plan : Actions) : Prop :=
  plan.length ≤ most ∧ keyOf counted (view.outline plan) = key

def plainReader (letters : Nat) (setting : Setting) (table : Table Nat) : Reader :=
  ⟨1, setting.size, setting.final, (List.range (letters + 1)).map fun a =>
    ⟨a, 0, 0, table.matrix [a]⟩⟩

theorem plainReader_path {letters setting table q word r n}
    (path : Path (Table.Takes table setting) q word r n) (known : ∀ a ∈ word, a ≤ letters) :
    Path (Reads 1 setting.size (plainReader letters setting table).ways) (0, q) word (0, r) n := by
  induction word generalizing q n with
  | nil => exact congrArg _ path
  | cons a word ih =>
    obtain ⟨m, i, j, ⟨source, target, edge⟩, rest, sum⟩ := path
    obtain ⟨is_letter, known⟩ := List.forall_mem_cons.mp known
    have listed := List.mem_range.mpr (Nat.lt_succ_of_le is_letter)
    exact ⟨(0, m), i, j,
      ⟨by decide, by decide, source, target, _, List.mem_map_of_mem listed, edge⟩,
      ih rest known, sum⟩

/-- The table of the node for this outline. -/
def tableAt (outline : Nat × Frame) : List (List Node) → Option (Table Nat)
  | [] => none
  | layer :: lower =>
    if outline.1 ≠ lower.length then tableAt outline lower
    else if let [node] := layer.filter (·.frame = outline.2) then node.table.get else none

theorem tableAt_serves {sweeper : Sweeper} {layers plan table} (covers : sweeper.Covers layers)
    (known : plan ⊆ sweeper.turns) (found : tableAt (sweeper.outline plan) layers = some table) :
    table.Serves sweeper.setting sweeper.price (sweeper.phasesOf plan) := by
  fun_induction tableAt (sweeper.outline plan) layers with
  | case1 | case4 => contradiction
  | case2 _ _ _ ih => exact ih covers.1 found
  | case3 layer lower long node only =>
    obtain ⟨fitting, listed, fits⟩ := covers.2 plan known (Decidable.not_not.mp long)
    have same : fitting ∈ [node] := only ▸ List.mem_filter.mpr ⟨listed, decide_eq_true fits.1⟩
    exact (fits.2 table (List.mem_singleton.mp same ▸ found)).2

def Recipe.sweeper (recipe : Recipe) (view : View) (goal : Word) (most : Nat) : Sweeper :=
  ⟨recipe.view view, (recipe.view view).setting goal most recipe.height 1, fun _ => recipe.price,
    recipe.deposit, recipe.ceiling⟩

/-- A recipe with its tables. Those of the layers are shared by all gauges that need them. -/
structure Guide (view : View) (goal : Word) (most : Nat) where
  recipe : Recipe
  sweeper : Sweeper := recipe.sweeper view goal most
  layers : List (List Node) := sweeper.layers (most + 1)
  is_sweeper : sweeper = recipe.sweeper view goal most := by rfl
  covers : sweeper.Covers layers := by exact (Sweeper.layers_cover _).1

variable {view : View} {goal : Word} {most : Nat}

def Guide.table (guide : Guide view goal most) : Option (Nat × Frame) → Option (Table Nat)
  | some (turns, frame) => tableAt (turns, guide.recipe.frame frame) guide.layers
  | none => guide.sweeper.table (guide.sweeper.allImages most) []

theorem Guide.table_serves (guide : Guide view goal most) {counted key plan table}
    (made : guide.table key = some table) (known : plan ⊆ view.turns)
    (keyed : Keyed view most counted key plan) :
    table.Serves guide.sweeper.setting guide.sweeper.price (guide.sweeper.phasesOf plan) := by
  obtain ⟨recipe, _, layers, rfl, covers⟩ := guide
  obtain ⟨short, rfl⟩ := keyed
  unfold keyOf at made
  split at made
  · refine tableAt_serves covers known ?_
    show tableAt (_, (recipe.view view).frameOf plan) _ = _
    rwa [recipe.frameOf]
  · have all := View.phases_subset (view := (recipe.sweeper view goal most).toView) known short
    simp only [Guide.table] at made
    generalize (recipe.sweeper view goal most).allImages most = images at made all
    exact (Sweeper.table_sound made).1.serves all

def Guide.turning (guide : Guide view goal most) (counted : Nat) (key : Option (Nat × Frame)) :
    Option (Gauge view goal (Keyed view most counted key)) :=
  match made : guide.table key with
  | none => none
  | some table => some {
    read := fun frame => guide.sweeper.marked (guide.recipe.frame frame)
    price := guide.recipe.price
    reader := plainReader view.letters.length guide.sweeper.setting table
    admissible := fun steps keyed => by
      have serves := guide.table_serves made steps.plan_subset keyed
      rw [guide.is_sweeper] at serves ⊢
      obtain ⟨n, paid, path⟩ := serves.path ((guide.recipe.view view).derives steps)
      rw [← guide.recipe.frameOf]
      exact ⟨n, by simpa [Recipe.sweeper, List.map_const'] using paid, 0, 0, Nat.one_pos,
        plainReader_path path (guide.recipe.view view).marked_le⟩ }

end Checker.Guided
