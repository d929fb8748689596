import Checker.Sweep.Building
import Checker.Sweep.Frames
import Checker.Sweep.Stages

/-!
# Tables for many plans at once

Layer `k` has a node for each frame that `k` turns can follow. Its table includes those of the nodes
that one turn leads to, so it serves all such plans. A table is only built once it is asked for.
-/

namespace Checker.Sweep

/-- The level, and the means to make its tables. -/
structure Sweeper extends View where
  setting : Setting
  price : Nat → Nat
  deposit : Nat
  ceiling : UInt8

structure Node where
  frame : Frame
  table : Thunk (Option (Table Nat))

namespace Sweeper

variable (sweeper : Sweeper)

def table (images : List Image) (laters : List (Table Nat)) : Option (Table Nat) :=
  let rules := images.map (·.rewrite sweeper.price)
  let recipe := ⟨List.range (sweeper.letters.length + 1), rules, sweeper.deposit, sweeper.ceiling⟩
  (Table.make sweeper.setting recipe laters).map (·.1)

/-- The turns that lead from the frame into the layer, each with its node. -/
def nexts (frame : Frame) (layer : List Node) : List ((Nat × Action) × Node) :=
  sweeper.turns.flatMap fun turn =>
    (layer.filter (sweeper.across ·.frame turn.2 = frame)).map (turn, ·)

def node (layer : List Node) (frame : Frame) : Node where
  frame
  table := .mk fun _ =>
    let laters := (sweeper.nexts frame layer).map (·.2.table.get)
    if laters.all (·.isSome) then sweeper.table (sweeper.imagesOf frame) laters.reduceOption
    else none

/-- The layers below `count`, the highest first. -/
def layers : (count : Nat) → List (List Node)
  | 0 => []
  | count + 1 => match layers count with
    | [] => [[sweeper.node [] (sweeper.frameOf [])]]
    | layer :: lower =>
      let frames := layer.flatMap fun node => sweeper.turns.map (sweeper.across node.frame ·.2)
      (distinct frames).map (sweeper.node layer) :: layer :: lower

def Fits (node : Node) (plan : Actions) : Prop :=
  node.frame = sweeper.frameOf plan ∧ ∀ table, node.table.get = some table →
    Stage.Sound sweeper.setting sweeper.price ⟨sweeper.imagesOf node.frame, table⟩ ∧
      table.Serves sweeper.setting sweeper.price (sweeper.phasesOf plan)

/-- Each layer has a node for each plan of its length. -/
def Covers : List (List Node) → Prop
  | [] => True
  | layer :: lower => Covers lower ∧
    ∀ plan ⊆ sweeper.turns, plan.length = lower.length → ∃ node ∈ layer, sweeper.Fits node plan

variable {sweeper}

theorem table_sound {images laters table} (made : sweeper.table images laters = some table) :
    Stage.Sound sweeper.setting sweeper.price ⟨images, table⟩ ∧
      ∀ later ∈ laters, table.Includes sweeper.setting later := by
  obtain ⟨⟨_, sound, allows, includes⟩, _, rfl⟩ := Option.map_eq_some_iff.mp made
  exact ⟨⟨sound, List.forall_mem_map.mp allows⟩, includes⟩

theorem mem_nexts {turn layer next} (is_turn : turn ∈ sweeper.turns) (listed : next ∈ layer) :
    (turn, next) ∈ sweeper.nexts (sweeper.across next.frame turn.2) layer :=
  List.mem_flatMap.mpr ⟨turn, is_turn, by simpa⟩

theorem fits_nil : sweeper.Fits (sweeper.node [] (sweeper.frameOf [])) [] := by
  refine ⟨rfl, fun table made => ?_⟩
  have sound := (table_sound (Option.ite_none_right_eq_some.mp made).2).1
  exact ⟨sound, (Staged.single sound).serves⟩

theorem Fits.cons {turn layer next plan} (fits : sweeper.Fits next plan)
    (is_turn : turn ∈ sweeper.turns) (listed : next ∈ layer) :
    sweeper.Fits (sweeper.node layer (sweeper.across next.frame turn.2)) (turn :: plan) := by
  refine ⟨by rw [fits.1]; rfl, fun table made => ?_⟩
  obtain ⟨all, made⟩ := Option.ite_none_right_eq_some.mp made
  obtain ⟨sound, includes⟩ := table_sound made
  have has := List.mem_map_of_mem (f := (·.2.table.get)) (mem_nexts is_turn listed)
  obtain ⟨later, found⟩ := Option.isSome_iff_exists.mp (List.all_eq_true.mp all _ has)
  have serves :=
    (fits.2 later found).2.cons sound (includes later (List.mem_filterMap.mpr ⟨_, has, found⟩))
  exact ⟨sound, by rwa [fits.1] at serves⟩

theorem layers_cover (count) :
    sweeper.Covers (sweeper.layers count) ∧ (sweeper.layers count).length = count := by
  induction count with
  | zero => exact ⟨trivial, rfl⟩
  | succ count ih =>
    unfold layers
    generalize sweeper.layers count = all at ih
    match all, ih with
    | [], ⟨_, length⟩ =>
      exact ⟨⟨trivial, fun | [], _, _ => ⟨_, .head _, fits_nil⟩⟩, by simp [← length]⟩
    | layer :: lower, ⟨covers, length⟩ =>
      refine ⟨⟨covers, fun | turn :: plan, known, long => ?_⟩, by simp [← length]⟩
      obtain ⟨is_turn, known⟩ := List.cons_subset.mp known
      obtain ⟨next, listed, fits⟩ := covers.2 plan known (Nat.succ.inj long)
      exact ⟨_, List.mem_map_of_mem (mem_distinct.mpr
        (List.mem_flatMap.mpr ⟨next, listed, List.mem_map_of_mem is_turn⟩)),
        fits.cons is_turn listed⟩

end Checker.Sweep.Sweeper
