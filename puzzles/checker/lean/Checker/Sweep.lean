import Checker.Sweep.Plans

/-!
# `sweep`: no chain has fewer than `bound` moves

The evidence lists no costs and no states. It says from which end to read, how fine the tables are to
be, and how moves pay. That affects only the time taken. The argument, file by file in `Sweep/`:

- `Frames`: a chain with turns is rewriting in phases.
- `Phases`, `Machine`: that can be reordered into a run of a machine that sweeps the string once.
- `Automaton`, `Table`, `Stages`: tables that pass some tests never say more than a run pays.
- `Runs`, `Search`, `Budget`: all runs are tried that the tables leave open,
- `Plans`: for all sequences of turns that they leave open.

Here a rough table is added. It has every image of every rule, and so rules out whole layers of plans.
-/

namespace Checker.Sweep

/-- The frames that at most so many turns follow. -/
def View.framesUpTo (view : View) : Nat → List Frame
  | 0 => [view.frameOf []]
  | turns + 1 => distinct <| view.frameOf [] ::
    (framesUpTo view turns).flatMap fun frame => view.turns.map (view.across frame ·.2)

theorem View.frameOf_mem {view : View} {plan most} (known : plan ⊆ view.turns) (short : plan.length ≤ most) :
    view.frameOf plan ∈ view.framesUpTo most := by
  match plan, most with
  | [], 0 | [], _ + 1 => simp [framesUpTo]
  | turn :: plan, most + 1 =>
    obtain ⟨is_turn, known⟩ := List.cons_subset.mp known
    exact mem_distinct.mpr (.tail _ (List.mem_flatMap.mpr
      ⟨_, frameOf_mem known (Nat.le_of_succ_le_succ short), List.mem_map_of_mem is_turn⟩))

def View.allImages (view : View) (most : Nat) : List Image :=
  distinct ((view.framesUpTo most).flatMap view.imagesOf)

theorem View.phases_subset {view : View} {plan most} (known : plan ⊆ view.turns) (short : plan.length ≤ most) :
    ∀ images ∈ view.phasesOf plan, images ⊆ view.allImages most := by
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
  have counted {turn} {turns : Actions} (listed : turn ∈ turns) : 1 ≤ surcharge (turns.map (·.1, 1)) turn.1 := by
    induction listed <;> grind [surcharge]
  have : plan.length ≤ ((plan.map (·.1)).map (surcharge (view.turns.map (·.1, 1)))).sum := by
    clear order
    induction plan with
    | nil => simp
    | cons turn plan ih => have := counted (known (.head _)); grind
  have := sum_surcharge_le allows short (view.turns.map (·.1, 1))
  rw [(order.map _).sum_nat, List.map_append, List.sum_append_nat] at this
  have := order.length_eq
  grind [mostTurns]

/-- What the rough table says of the start, in each frame that is asked for. -/
def Sweeper.roughly (sweeper : Sweeper) (table : Thunk (Option (Table Nat))) (start : Word) (frame : Frame) : Nat :=
  table.get.elim 0 (·.estimate sweeper.setting (sweeper.marked frame start))

/-- `f`, which is worked out at most once for each of `keys`. -/
def remembered {α β} [DecidableEq α] [Hashable α] (keys : List α) (f : α → β) :
    Std.DHashMap α fun key => { value : Thunk β // value.get = f key } :=
  .ofList (keys.map fun key => ⟨key, .mk fun _ => f key, rfl⟩)

structure Evidence where
  mirrored : Bool
  (height top ceiling deposit : Nat)
  prices : List (Nat × Nat)

/-- Whether no chain of these actions has at most `moves` moves, within the limits of the game. -/
def refutes (evidence : Evidence) (game : Game) (actions : Actions) (start goal : Word) (moves : Nat) : Bool :=
  let view := View.make actions (start ++ goal) evidence.mirrored
  let most := view.mostTurns game moves
  let images := view.allImages most
  let setting := Setting.make (view.marked (view.frameOf []) goal) (images.map (·.below)) evidence.height evidence.top
  let sweeper : Sweeper := ⟨view, setting, evidence.prices, evidence.deposit, evidence.ceiling.toUInt8⟩
  let rough := remembered (view.framesUpTo most) (sweeper.roughly (.mk fun _ => sweeper.table images []) start)
  sweeper.refutesAll start (.initial game moves evidence.prices)
    (fun frame => (rough.get? frame).elim 0 (·.1.get)) (sweeper.layers (most + 1))

theorem refutes_sound {evidence game actions start goal moves used reordered}
    (refuted : refutes evidence game actions start goal moves) (steps : Steps actions start reordered goal)
    (same : used.Perm reordered) (allows : game.Allows used) : moves < used.length := by
  refine Nat.lt_of_not_le fun short => ?_
  unfold refutes at refuted
  extract_lets view most images setting sweeper rough at refuted
  obtain ⟨plan, rewrites, known, order, derives⟩ := view.exists_plan steps
  have few : plan.length ≤ most := view.le_mostTurns allows short known (same.trans order)
  obtain ⟨covers, length⟩ := sweeper.layers_cover (most + 1)
  refine sweeper.refutesAll_sound refuted covers known (by omega) ?_ derives
    ((Budget.initial_affords allows short _).perm (same.trans order))
  cases rough.get? (sweeper.frameOf plan) with
  | none => exact Nat.zero_le _
  | some value =>
    rw [Option.elim, value.2, Sweeper.roughly, Thunk.get]
    cases made : sweeper.table images [] with
    | none => simp
    | some table =>
      simpa [made] using ((Sweeper.table_sound made).1.serves (view.phases_subset known few)).estimate_le derives

def check : KindOnWords := fun game start goal json => do
  let height ← json.get "height" (between 1 8)
  let evidence : Evidence := {
    mirrored := ← json.get "mirrored" Json.toBool, height, top := ← json.get "top" (between 1 height)
    ceiling := ← json.get "ceiling" (between 1 127), deposit := ← json.get "deposit" (between 0 2)
    prices := ← json.get "prices" (Json.toList (Json.toPair Json.toNat (between 0 100))) }
  let bound ← json.get "bound" (between 1 65535)
  let why := "there is a shorter chain, if rules match anywhere"
  if ← json.get "direction" Json.toDirection then
    let ⟨refuted⟩ ← require (refutes evidence game (usable game) start goal (bound - 1)) why
    return ⟨some bound, fun used chain allows => by
      have := refutes_sound refuted (.of_chain chain allows) (.refl _) allows
      simp; omega⟩
  else
    let ⟨refuted⟩ ← require (refutes evidence game (backwards (usable game)) goal start (bound - 1)) why
    return ⟨some bound, fun used chain allows => by
      have := refutes_sound refuted ((Steps.of_chain chain allows).backwards (.nil _))
        used.reverse_perm.symm allows
      simp; omega⟩

end Checker.Sweep
