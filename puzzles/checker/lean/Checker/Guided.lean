import Checker.Guided.Banning
import Checker.Guided.Turning

/-!
# `guided`: under `match: first`, no chain has fewer than `bound` moves

All moves are played, layer by layer, and the goal must not be met. A string is left alone if a
heuristic shows that it needs more moves than are left. The evidence only says how to make the
heuristics (its "gauges"), and each choice gives a lower bound. The argument, in `Guided/`:

- `Gauge`, `Strings`: a table of the sweep bounds the moves that a whole string needs.
- `Bans`, `Tagging`, `Banning`: without turns, it may also know what leftmost matches forbid.
- `Turning`: with turns, it may know their *outline*: how many are to come, and their frame.

So the search begins with every outline, and each turn takes it to the next.
-/

namespace Checker.Guided

open Sweep

structure Place where
  string : Word
  outline : Nat × Frame
  deriving DecidableEq, Hashable

variable (view : View) (goal : Word) (most counted : Nat)

abbrev Gauges (key : Option (Nat × Frame)) := List (Gauge view goal (Keyed view most counted key))

def gaugesFor (guides : List (Guide view goal most)) (key) : Gauges view goal most counted key :=
  guides.filterMap fun guide =>
    if plain : view.turns = [] then guide.recipe.banning view goal plain _
    else guide.turning counted key

/-- The outline after a move, if the move fits it. -/
def outlineAfter (outlines : Std.HashSet (Nat × Frame)) (move : Nat × Action) :
    Nat × Frame → Option (Nat × Frame)
  | (turns, frame) =>
    if !isTurn move then some (turns, frame)
    else (some (turns - 1, view.across frame move.2)).filter (0 < turns && outlines.contains ·)

def successors (outlines : Std.HashSet (Nat × Frame)) (place : Place) (budget : Budget) :
    List (Place × Budget) :=
  view.actions.flatMap fun move =>
    (outlineAfter view outlines move place.outline).elim [] fun outline =>
      (move.2.neighbours true true place.string).filterMap fun string =>
        (budget.spend (priceOf []) move.1).map (⟨string, outline⟩, ·)

/-- A value that is still in the map would be copied at each change. Inlined, the compiler would put
off the erasing until after the change. -/
@[noinline] def takeOut {α} {β : α → Type} [BEq α] [LawfulBEq α] [Hashable α]
    (map : Std.DHashMap α β) (key : α) : Option (β key) × Std.DHashMap α β :=
  (map.get? key, map.erase key)

def expand (guides : List (Guide view goal most)) (outlines : Std.HashSet (Nat × Frame)) :
    Expand Place (Std.DHashMap _ (Gauges view goal most counted)) := fun made place budget =>
  if place.string = goal then (none, made) else
    let key := keyOf counted place.outline
    let (known, made) := takeOut made key
    let gauges := known.getD (gaugesFor view goal most counted guides key)
    let (far, gauges) := tooFar place.outline.2 place.string (budget.moves - place.outline.1) gauges
    (some (if far then [] else successors view outlines place budget), made.insert key gauges)

variable {view goal most counted}

theorem outlineAfter_cons {move moves} (known : planOf (move :: moves) ⊆ view.turns)
    (few : (planOf (move :: moves)).length ≤ most) :
    outlineAfter view (.ofList (view.outlines most)) move (view.outline (planOf (move :: moves))) =
      some (view.outline (planOf moves)) := by
  by_cases is_turn : isTurn move
  · rw [show planOf (move :: moves) = move :: planOf moves by simp [planOf, is_turn]] at known few ⊢
    obtain ⟨listed, known⟩ := List.cons_subset.mp known
    simpa [outlineAfter, is_turn, View.outline, view.across_frameOf listed] using
      view.outline_mem known (Nat.le_of_succ_le few)
  · simp [outlineAfter, planOf, is_turn]

theorem not_seen {guides Seen s moves t}
    (closed : Closed (expand view goal most counted guides (.ofList (view.outlines most)))
      (priceOf []) Seen)
    (steps : Steps view.actions true s moves t) (ends : t = goal)
    (few : (planOf moves).length ≤ most) :
    ¬ Seen ⟨s, view.outline (planOf moves)⟩ (moves.map (·.1)) := by
  induction steps <;> intro seen <;>
    obtain ⟨made, budget, nexts, affords, found, leads⟩ := closed _ _ seen
  case nil => simp [expand, ends] at found
  case cons s move next moves _ listed turns rest ih =>
    have steps := ends ▸ rest.cons listed turns
    have total := (plan_and_rewrites (move :: moves)).length_eq ▸ affords.moves
    have near := not_tooFar (Holds := Keyed view most counted _) steps ⟨few, rfl⟩
      (rewrites := budget.moves - (planOf (move :: moves)).length) (by simp at total; omega)
    obtain ⟨left, spent, still⟩ := affords.spend
    have fewer : (planOf moves).length ≤ most := by grind [planOf]
    refine ih ends fewer (leads (⟨next, _⟩, left) ?_ _ still)
    unfold expand at found
    split at found <;> cases found
    rw [if_neg (by exact Bool.eq_false_iff.mp (near _))]
    refine List.mem_flatMap.mpr ⟨move, listed, ?_⟩
    simpa [outlineAfter_cons steps.plan_subset few, spent] using
      Action.Steps.mem_neighbours (forward := true) turns

/-- Whether no chain has at most `moves` moves, within the limits of the game. -/
def refutes (recipes : List Recipe) (counted : Nat) (game : Game) (view : View) (start goal : Word)
    (moves : Nat) : Bool :=
  let most := view.mostTurns game moves
  let outlines := view.outlines most
  exhausts (expand view goal most counted (recipes.map ({ recipe := · })) (.ofList outlines)) {}
    (outlines.map (⟨start, ·⟩)) (.initial game moves [])

theorem refutes_sound {recipes game start most_moves moves}
    (refuted : refutes recipes counted game view start goal most_moves)
    (steps : Steps view.actions true start moves goal) (allows : game.Allows (moves.map (·.1))) :
    ¬ moves.length ≤ most_moves := by
  intro short
  rw [← moves.length_map (·.1)] at short
  have few := view.le_mostTurns allows short steps.plan_subset (plan_and_rewrites moves)
  obtain ⟨_, closed, seen⟩ := exists_closed refuted
    (List.mem_map_of_mem (view.outline_mem steps.plan_subset few))
    (Budget.initial_affords allows short [])
  exact not_seen closed steps rfl few seen

def check : KindOnWords := fun game start goal json => do
  let ⟨leftmost⟩ ← require game.leftmost "its rules match anywhere"
  let bound ← json.get "bound" (between 1 65535)
  let recipes ← json.get "gauges" (Json.toList Recipe.read)
  ensure (!recipes.isEmpty) "it has no heuristic"
  let view := View.make (usable game) (start ++ goal) false
  let counted ← if view.turns.isEmpty then pure 1 else json.get "turns" (between 1 65535)
  ensure (view.turns.isEmpty || recipes.all (·.bans.isEmpty))
    "it follows bans past a reversal or a swap"
  let ⟨refuted⟩ ← require (refutes recipes counted game view start goal (bound - 1))
    "there is a shorter chain"
  return ⟨some bound, needs_of_refuted fun _ steps => refutes_sound refuted (leftmost ▸ steps)⟩

end Checker.Guided
