import Checker.Sweep.Plans
import Checker.Sweep.Rough

/-!
# `sweep`: no chain has fewer than `bound` moves

The evidence lists no costs and no states. It says from which end to read, how fine the tables are
to be, and how moves pay. That affects only the time taken. The argument, file by file in `Sweep/`:

- `Steps`, `Frames`: a chain with turns is rewriting in phases.
- `Phases`, `Machine`: that can be reordered into a run of a machine that sweeps the string once.
- `Automaton`, `Table`, `Stages`: tables that pass some tests never say more than a run pays.
- `Runs`, `Search`, `Budget`: all runs are tried that the tables leave open.
- `Layers`, `Plans`, `Rough`: so are all sequences of turns.

`Rows` and `Scan` hold the arithmetic. `Building` makes the tables, and is not trusted.
-/

namespace Checker.Sweep

structure Evidence where
  mirrored : Bool
  (height top ceiling deposit : Nat)
  prices : List (Nat × Nat)

/-- Whether no chain of these actions has at most `moves` moves, within the limits of the game. -/
def refutes (evidence : Evidence) (game : Game) (actions : Actions) (start goal : Word)
    (moves : Nat) : Bool :=
  let view := View.make actions (start ++ goal) evidence.mirrored
  let most := view.mostTurns game moves
  let setting := view.setting goal most evidence.height evidence.top
  let sweeper : Sweeper :=
    ⟨view, setting, priceOf evidence.prices, evidence.deposit, evidence.ceiling.toUInt8⟩
  let rough := sweeper.estimates most start
  sweeper.refutesAll start (.initial game moves evidence.prices)
    (fun frame => (rough.getD frame (.pure 0)).get) (sweeper.layers (most + 1))

theorem refutes_sound {evidence game actions leftmost start goal most_moves moves}
    (refuted : refutes evidence game actions start goal most_moves)
    (steps : Steps actions leftmost start moves goal) (allows : game.Allows (moves.map (·.1))) :
    ¬ moves.length ≤ most_moves := by
  intro short
  rw [← moves.length_map (·.1)] at short
  unfold refutes at refuted
  extract_lets view most setting sweeper rough at refuted
  have known : planOf moves ⊆ view.turns := steps.plan_subset
  have few : (planOf moves).length ≤ most :=
    view.le_mostTurns allows short known (plan_and_rewrites moves)
  have derives := view.derives steps
  obtain ⟨covers, length⟩ := sweeper.layers_cover (most + 1)
  exact sweeper.refutesAll_sound (fun _ => Nat.le_add_right ..) refuted covers known (by omega)
    (sweeper.estimates_le known few derives) derives
    ((Budget.initial_affords allows short _).perm (plan_and_rewrites moves))

def check : KindOnWords := fun game start goal json => do
  let height ← json.get "height" (between 1 8)
  let evidence : Evidence := {
    mirrored := ← json.get "mirrored" Json.toBool
    height
    top := ← json.get "top" (between 1 height)
    ceiling := ← json.get "ceiling" (between 1 127)
    deposit := ← json.get "deposit" (between 0 2)
    prices := ← json.get "prices" (Json.toList (Json.toPair Json.toNat (between 0 100))) }
  for (rule, _) in evidence.prices do
    ensure (game.rules[rule]? matches some ⟨.rewrite .., some (_ + 1)⟩)
      "a priced rule is no rewrite with a limit"
  let bound ← json.get "bound" (between 1 65535)
  let why := "there is a shorter chain, if rules match anywhere"
  if ← json.get "direction" Json.toDirection then
    let ⟨refuted⟩ ← require (refutes evidence game (usable game) start goal (bound - 1)) why
    return ⟨some bound, needs_of_refuted fun _ => refutes_sound refuted⟩
  else
    let undone := (usable game).map undo
    let ⟨refuted⟩ ← require (refutes evidence game undone goal start (bound - 1)) why
    return ⟨some bound, needs_of_refuted fun moves steps allows => by
      simpa using refutes_sound refuted (steps.backwards (.nil _))
        (allows.of_perm (by simp [Function.comp_def]))⟩

end Checker.Sweep
