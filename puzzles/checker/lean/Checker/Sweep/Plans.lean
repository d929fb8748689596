import Checker.Sweep.Layers
import Checker.Sweep.Runs

/-!
# Trying all plans

A plan is chosen turn by turn, on a way down the layers. The way ends early where the tables rule
out all plans that begin like it. At the bottom the plan is known, and its runs are tried.
-/

namespace Checker.Sweep.Sweeper

variable (sweeper : Sweeper)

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

variable {sweeper}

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

variable (halves : ∀ rule, 2 ≤ sweeper.price rule)
include halves

theorem funds_le {budget : Budget} {plan : Actions} {rewrites}
    (affords : budget.Affords sweeper.price (plan.map (·.1) ++ rewrites)) :
    2 * plan.length + (rewrites.map sweeper.price).sum ≤ budget.funds := by
  refine Nat.le_trans ?_ affords.funds
  clear affords
  induction plan with
  | nil => simp
  | cons turn _ ih => have := halves turn.1; simp at ih ⊢; omega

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
      have := funds_le halves affords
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
      · exact fun affords => by have := funds_le halves affords; have := fits.1; grind
      · exact refutes_sound halves refuted covers.1 known long fits (by rwa [fits.1])
    · exact ih refuted covers.1 (by grind)

end Checker.Sweep.Sweeper
