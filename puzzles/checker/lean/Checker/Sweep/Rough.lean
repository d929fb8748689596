import Checker.Sweep.Budget
import Checker.Sweep.Layers

/-!
# One rough table for all plans

The limits bound the number of turns, and so the frames. A table that has the rules of all these
frames serves every plan. It rules out the long plans, before any table of theirs is built.
-/

namespace Checker.Sweep

/-- Each number of turns up to `most`, with each frame that so many turns can follow. -/
def View.outlines (view : View) : (most : Nat) → List (Nat × Frame)
  | 0 => [(0, view.frameOf [])]
  | most + 1 =>
    let fewer := outlines view most
    let frames := (fewer.filter (·.1 = most)).flatMap fun (_, frame) =>
      view.turns.map (view.across frame ·.2)
    (distinct frames).map (most + 1, ·) ++ fewer

/-- All that a table is told of a plan. -/
def View.outline (view : View) (plan : Actions) : Nat × Frame := (plan.length, view.frameOf plan)

theorem View.outline_mem {view : View} {plan most} (known : plan ⊆ view.turns)
    (short : plan.length ≤ most) : view.outline plan ∈ view.outlines most := by
  induction most generalizing plan with
  | zero => cases List.length_eq_zero_iff.mp (Nat.le_zero.mp short); exact .head _
  | succ most ih =>
    obtain short | long := Nat.le_or_eq_of_le_succ short
    · exact List.mem_append_right _ (ih known short)
    obtain _ | ⟨turn, plan⟩ := plan <;> cases long
    obtain ⟨is_turn, known⟩ := List.cons_subset.mp known
    exact List.mem_append_left _ (List.mem_map_of_mem (mem_distinct.mpr (List.mem_flatMap.mpr
      ⟨_, List.mem_filter.mpr ⟨ih known (Nat.le_refl _), decide_eq_true rfl⟩,
        List.mem_map_of_mem is_turn⟩)))

def View.framesUpTo (view : View) (most : Nat) : List Frame :=
  distinct ((view.outlines most).map (·.2))

theorem View.frameOf_mem {view : View} {plan most} (known : plan ⊆ view.turns)
    (short : plan.length ≤ most) : view.frameOf plan ∈ view.framesUpTo most :=
  mem_distinct.mpr (List.mem_map_of_mem (outline_mem known short))

def View.allImages (view : View) (most : Nat) : List Image :=
  distinct ((view.framesUpTo most).flatMap view.imagesOf)

theorem View.phases_subset {view : View} {plan most} (known : plan ⊆ view.turns)
    (short : plan.length ≤ most) : ∀ images ∈ view.phasesOf plan, images ⊆ view.allImages most := by
  refine List.forall_mem_cons.mpr
    ⟨fun _ has => mem_distinct.mpr (List.mem_flatMap.mpr ⟨_, frameOf_mem known short, has⟩), ?_⟩
  match plan with
  | [] => simp [laterPhases]
  | _ :: plan => exact phases_subset (List.subset_of_cons_subset known) (Nat.le_of_succ_le short)

def View.mostTurns (view : View) (game : Game) (moves : Nat) : Nat :=
  min moves (mostSurcharge game moves (view.turns.map (·.1, 1)))

theorem View.le_mostTurns {view : View} {game : Game} {plan : Actions} {used rewrites moves}
    (allows : game.Allows used) (short : used.length ≤ moves) (known : plan ⊆ view.turns)
    (order : used.Perm (plan.map (·.1) ++ rewrites)) : plan.length ≤ view.mostTurns game moves := by
  have counted {turn} {turns : Actions} (listed : turn ∈ turns) :
    1 ≤ surcharge (turns.map (·.1, 1)) turn.1 := by
    induction listed <;> grind [surcharge]
  have : plan.length ≤ ((plan.map (·.1)).map (surcharge (view.turns.map (·.1, 1)))).sum := by
    clear order
    induction plan with
    | nil => simp
    | cons turn plan ih => have := counted (known (.head _)); grind
  have := sum_surcharge_le (count_le_mostUses allows short) (view.turns.map (·.1, 1))
  rw [(order.map _).sum_nat, List.map_append, List.sum_append_nat] at this
  have := order.length_eq
  grind [mostTurns, mostSurcharge]

def View.setting (view : View) (goal : Word) (most height top : Nat) : Setting :=
  .make (view.marked (view.frameOf []) goal) ((view.allImages most).map (·.below)) height top

/-- What the rough table says of the start, by its frame. Each is worked out at most once. -/
def Sweeper.estimates (sweeper : Sweeper) (most : Nat) (start : Word) :
    Std.HashMap Frame (Thunk Nat) :=
  let rough := Thunk.mk fun _ => sweeper.table (sweeper.allImages most) []
  (sweeper.framesUpTo most).foldr (init := {}) fun frame known => known.insert frame <| .mk fun _ =>
    rough.get.elim 0 (·.estimate sweeper.setting (sweeper.marked frame start))

theorem Sweeper.estimates_le {sweeper : Sweeper} {plan most start rewrites}
    (known : plan ⊆ sweeper.turns) (short : plan.length ≤ most)
    (derives : Derives sweeper.setting.goal (sweeper.phasesOf plan)
      (sweeper.marked (sweeper.frameOf plan) start) rewrites) :
    ((sweeper.estimates most start).getD (sweeper.frameOf plan) (.pure 0)).get ≤
      (rewrites.map sweeper.price).sum := by
  unfold estimates
  induction sweeper.framesUpTo most with
  | nil => simp [Thunk.get, Thunk.pure]
  | cons frame _ ih =>
    rw [List.foldr_cons, Std.HashMap.getD_insert]
    split
    next same =>
      cases eq_of_beq same
      cases made : sweeper.table (sweeper.allImages most) [] with
      | none => exact Nat.zero_le _
      | some table =>
        have all := View.phases_subset known short
        generalize sweeper.allImages most = images at made all
        exact ((table_sound made).1.serves all).estimate_le derives
    next => exact ih

end Checker.Sweep
