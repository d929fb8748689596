import Checker.Sweep.Building
import Checker.Sweep.Frames
import Checker.Sweep.Runs

/-!
# Trying all plans

Layer `k` has a node for each frame that `k` turns can follow. Its table includes those of the nodes
that one turn leads to, so it serves all such plans at once. A plan is chosen turn by turn, on a way
down the layers. The way ends early where the tables rule out all plans that begin like it. A table
is only built once it is asked for.
-/

namespace Checker.Sweep

structure Sweeper extends View where
  setting : Setting
  surcharges : List (Nat × Nat)
  deposit : Nat
  ceiling : UInt8

structure Node where
  frame : Frame
  table : Thunk (Option (Table Nat))

namespace Sweeper

variable (sweeper : Sweeper)

abbrev price : Nat → Nat := priceOf sweeper.surcharges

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

/-- Put stages for the frames `earlier`, of which the latest comes first, in front of the others. -/
def stack : (earlier : List Frame) → (first : Stage) → (later : List Stage) →
    Option (Stage × List Stage)
  | [], first, later => some (first, later)
  | frame :: earlier, first, later =>
    (sweeper.table (sweeper.imagesOf frame) [first.table]).bind fun table =>
      stack earlier ⟨sweeper.imagesOf frame, table⟩ (first :: later)

def stagesTo (earlier : List Frame) (node : Node) : Option (Stage × List Stage) :=
  node.table.get.bind fun table => sweeper.stack earlier ⟨sweeper.imagesOf node.frame, table⟩ []

/-- Whether the budget affords no plan that has come to `node`, and has a turn for each layer. -/
def refutes (word : List Nat) (earlier : List Frame) (node : Node) (budget : Budget) :
    List (List Node) → Bool
  | [] => (sweeper.stagesTo earlier node).any fun (first, later) =>
    noRun sweeper.setting sweeper.price (first :: later) word budget
  | layer :: lower =>
    let nexts := (sweeper.nexts node.frame layer).filterMap fun (turn, next) =>
      (budget.spend sweeper.price turn.1).map (next, ·)
    -- Where there is no choice, the tables further down say more for the same work.
    nexts.length > 1 && (sweeper.stagesTo earlier node).any (fun (first, _) =>
      budget.funds < 2 * (lower.length + 1) + first.table.estimate sweeper.setting word) ||
    nexts.all fun (next, budget) => refutes word (node.frame :: earlier) next budget lower

/-- The same for all plans. `roughly` bounds what the rewrites cost, by the first frame. -/
def refutesAll (start : Word) (budget : Budget) (roughly : Frame → Nat) : List (List Node) → Bool
  | [] => true
  | layer :: lower => refutesAll start budget roughly lower && layer.all fun node =>
    !lower.isEmpty && budget.funds < 2 * lower.length + roughly node.frame ||
      sweeper.refutes (sweeper.marked node.frame start) [] node budget lower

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

theorem stack_staged {earlier first later result}
    (made : sweeper.stack earlier first later = some result)
    (staged : Staged sweeper.setting sweeper.price (first :: later)) :
    Staged sweeper.setting sweeper.price (result.1 :: result.2) ∧
      (result.1 :: result.2).map (·.images) =
        (earlier.map sweeper.imagesOf).reverseAux ((first :: later).map (·.images)) := by
  induction earlier generalizing first later with
  | nil => cases made; exact ⟨staged, rfl⟩
  | cons frame earlier ih =>
    obtain ⟨table, found, made⟩ := Option.bind_eq_some_iff.mp made
    obtain ⟨sound, includes⟩ := table_sound found
    exact ih made (staged.cons sound (includes _ (.head _)))

theorem stack_serves {earlier first later result phases}
    (made : sweeper.stack earlier first later = some result)
    (serves : first.table.Serves sweeper.setting sweeper.price phases) :
    result.1.table.Serves sweeper.setting sweeper.price
      ((earlier.map sweeper.imagesOf).reverseAux phases) := by
  induction earlier generalizing first later phases with
  | nil => cases made; exact serves
  | cons frame earlier ih =>
    obtain ⟨table, found, made⟩ := Option.bind_eq_some_iff.mp made
    obtain ⟨sound, includes⟩ := table_sound found
    exact ih made (serves.cons sound (includes _ (.head _)))

theorem funds_le {budget : Budget} {plan : Actions} {rewrites}
    (affords : budget.Affords sweeper.price (plan.map (·.1) ++ rewrites)) :
    2 * plan.length + (rewrites.map sweeper.price).sum ≤ budget.funds := by
  refine Nat.le_trans ?_ affords.funds
  clear affords
  induction plan <;> simp_all [priceOf] <;> omega

theorem refutes_sound {word earlier node budget lower plan rewrites}
    (refuted : sweeper.refutes word earlier node budget lower) (covers : sweeper.Covers lower)
    (known : plan ⊆ sweeper.turns) (long : plan.length = lower.length)
    (fits : sweeper.Fits node plan)
    (derives : Derives sweeper.setting.goal
      ((earlier.map sweeper.imagesOf).reverseAux (sweeper.phasesOf plan)) word rewrites) :
    ¬ budget.Affords sweeper.price (plan.map (·.1) ++ rewrites) := by
  induction lower generalizing earlier node budget plan with
  | nil =>
    cases List.length_eq_zero_iff.mp long
    obtain ⟨_, made, exhausted⟩ := (Option.any_eq_true ..).mp refuted
    obtain ⟨table, found, made⟩ := Option.bind_eq_some_iff.mp made
    obtain ⟨staged, images⟩ := stack_staged made (.single (fits.2 table found).1)
    exact staged.not_affords exhausted (by rwa [images, fits.1])
  | cons layer lower ih =>
    intro affords
    obtain estimated | all := Bool.or_eq_true_iff.mp refuted
    · obtain ⟨_, made, dear⟩ := (Option.any_eq_true ..).mp (Bool.and_eq_true_iff.mp estimated).2
      obtain ⟨table, found, made⟩ := Option.bind_eq_some_iff.mp made
      have := (stack_serves made (fits.2 table found).2).estimate_le derives
      have := funds_le affords
      grind
    · obtain _ | ⟨turn, plan⟩ := plan
      · cases long
      obtain ⟨is_turn, known⟩ := List.cons_subset.mp known
      obtain ⟨next, listed, fits_next⟩ := covers.2 plan known (Nat.succ.inj long)
      obtain ⟨left, spent, still⟩ := affords.spend
      have leads : (turn, next) ∈ sweeper.nexts node.frame layer := by
        rw [fits.1, View.frameOf, ← fits_next.1]; exact mem_nexts is_turn listed
      have refuted :=
        List.all_eq_true.mp all (next, left) (List.mem_filterMap.mpr ⟨_, leads, by simp [spent]⟩)
      exact ih refuted covers.1 known (Nat.succ.inj long) fits_next (by rwa [fits.1]) still

theorem refutesAll_sound {start budget roughly layers plan rewrites}
    (refuted : sweeper.refutesAll start budget roughly layers) (covers : sweeper.Covers layers)
    (known : plan ⊆ sweeper.turns) (short : plan.length < layers.length)
    (rough : roughly (sweeper.frameOf plan) ≤ (rewrites.map sweeper.price).sum)
    (derives : Derives sweeper.setting.goal (sweeper.phasesOf plan)
      (sweeper.marked (sweeper.frameOf plan) start) rewrites) :
    ¬ budget.Affords sweeper.price (plan.map (·.1) ++ rewrites) := by
  induction layers with
  | nil => cases short
  | cons layer lower ih =>
    obtain ⟨refuted, all⟩ := Bool.and_eq_true_iff.mp refuted
    by_cases long : plan.length = lower.length
    · obtain ⟨node, listed, fits⟩ := covers.2 plan known long
      obtain dear | refuted := Bool.or_eq_true_iff.mp (List.all_eq_true.mp all node listed)
      · exact fun affords => by have := funds_le affords; have := fits.1; grind
      · exact refutes_sound refuted covers.1 known long fits (by rwa [fits.1])
    · exact ih refuted covers.1 (by grind)

end Checker.Sweep.Sweeper
