import Checker.Guided.Gauge

/-!
# `guided`: under `match: first`, no chain has fewer than `bound` moves

All moves are played, layer by layer, and the goal must not be met. A string is left alone if a
heuristic shows that it needs more moves than are left. The evidence only says how to make the
heuristics (its "gauges"), and each choice gives a lower bound. The argument, in `Guided/`:

- `Bans`, `Tagging`: a chain of leftmost moves is a run of the sweep's machine on tagged letters.
- `Gauge`, `Strings`: so a table of the sweep for such letters bounds the moves that a string needs.
-/

namespace Checker.Guided

open Sweep

variable {game : Game} {goal : Word}

/-- Whether some gauge shows that so many moves are too few. The gauges learn from it. -/
def tooFar (s : Word) (moves : Nat) : List (Gauge game goal) → Bool × List (Gauge game goal)
  | [] => (false, [])
  | ⟨read, price, reader, admissible, memory⟩ :: others =>
    let (cost, memory) := memory.estimate (read s)
    let gauge := ⟨read, price, reader, admissible, memory⟩
    if moves * price < cost then (true, gauge :: others)
    else let (far, others) := tooFar s moves others; (far, gauge :: others)

theorem not_tooFar {s used moves} (chain : game.Chain s used goal) (allows : game.Allows used)
    (short : used.length ≤ moves) (gauges : List (Gauge game goal)) :
    (tooFar s moves gauges).1 = false := by
  induction gauges with
  | nil => rfl
  | cons gauge others ih =>
    obtain ⟨n, paid, accepts⟩ := gauge.admissible chain allows
    have := gauge.memory.estimate_le accepts
    have := Nat.mul_le_mul_right gauge.price short
    simp only [tooFar]
    rw [if_neg (by omega), ih]

def expand (actions : Actions) : Expand Word (List (Gauge game goal)) := fun gauges s budget =>
  if s = goal then (none, gauges) else
    let (far, gauges) := tooFar s budget.moves gauges
    let nexts := if far then [] else actions.flatMap fun (rule, action) =>
      (budget.spend (priceOf []) rule).elim [] fun left =>
        (action.neighbours game.leftmost true s).map (·, left)
    (some nexts, gauges)

theorem not_seen {Seen s used t}
    (closed : Closed (expand (game := game) (goal := goal) (usable game)) (priceOf []) Seen)
    (chain : game.Chain s used t) (ends : t = goal) (allows : game.Allows used) :
    ¬ Seen s used := by
  induction chain <;> intro seen <;>
    obtain ⟨gauges, budget, nexts, affords, found, leads⟩ := closed _ _ seen
  case nil => simp [expand, ends] at found
  case cons s _ next _ _ move rest ih =>
    have near := not_tooFar (ends ▸ rest.cons move) allows affords.moves gauges
    obtain ⟨rule, numbered, turns⟩ := move
    obtain ⟨left, spent, still⟩ := affords.spend
    refine ih ends allows.tail (leads (next, left) ?_ _ still)
    by_cases done : s = goal <;> simp only [expand, done, if_true, if_false, near] at found <;>
      cases found
    exact List.mem_flatMap.mpr ⟨_, mem_usable numbered allows, by
      simpa [spent] using Action.Steps.mem_neighbours (forward := true) turns⟩

def check : KindOnWords := fun game start goal json => do
  let bound ← json.get "bound" (between 1 65535)
  let gauges ← json.get "gauges" (Json.toList (Gauge.make game start goal))
  ensure (!gauges.isEmpty) "it has no heuristic"
  let budget := Budget.initial game (bound - 1) []
  let ⟨exhausted⟩ ← require (exhausts (expand (usable game)) gauges start budget)
    "there is a shorter chain"
  return ⟨some bound, fun used chain allows => by
    refine Bound.admits_some.mpr (Nat.le_of_not_lt fun short => ?_)
    have affords : budget.Affords _ used := Budget.initial_affords allows (by omega) []
    obtain ⟨_, closed, seen⟩ := exists_closed exhausted affords
    exact not_seen closed chain rfl allows seen⟩

end Checker.Guided
