import Checker.Moves

/-!
# Chains, without the game

The argument needs only the actions that a chain may use, and which of them it does use. Its
reversals and swaps are its *turns*, and their sequence is its *plan*. If rules match anywhere, a
chain can be played backwards.
-/

namespace Checker.Sweep

/-- Actions, each with the number of its rule. -/
abbrev Actions := List (Nat × Action)

inductive Steps (actions : Actions) (leftmost : Bool) : Word → Actions → Word → Prop
  | nil (s) : Steps actions leftmost s [] s
  | cons {s move t moves u} : move ∈ actions → move.2.Turns leftmost s t →
      Steps actions leftmost t moves u → Steps actions leftmost s (move :: moves) u

def isTurn (move : Nat × Action) : Bool := !move.2 matches .rewrite ..

def planOf (moves : Actions) : Actions := moves.filter isTurn

def rewritesOf (moves : Actions) : List Nat := (moves.filter (!isTurn ·)).map (·.1)

theorem plan_and_rewrites (moves : Actions) :
    (moves.map (·.1)).Perm ((planOf moves).map (·.1) ++ rewritesOf moves) :=
  List.map_append ▸ (moves.filter_append_perm isTurn).symm.map _

theorem exists_sides {move} (plain : ¬ isTurn move) :
    ∃ rule left right, move = (rule, .rewrite left right) := by
  obtain ⟨_, _ | _ | _⟩ := move <;> simp [isTurn] at plain ⊢

variable {actions moves : Actions} {leftmost : Bool} {s t : Word}

theorem Steps.plan_subset (steps : Steps actions leftmost s moves t) :
    planOf moves ⊆ planOf actions := by
  induction steps <;> grind [planOf]

def isIdle : Action → Bool
  | .swap a b => a = b
  | _ => false

theorem eq_of_isIdle {action : Action} (idle : isIdle action) (turns : action.Turns leftmost s t) :
    t = s := by
  cases action <;> simp only [isIdle, Bool.false_eq_true, decide_eq_true_eq] at idle
  exact turns.trans (List.map_id'' (by grind [swapLetter]) s)

/-- The rules that a shortest chain may use. -/
def usable (game : Game) : Actions :=
  (game.usable.filter (!isIdle ·.1.action)).map fun (rule, number) => (number, rule.action)

theorem exists_steps {game : Game} {used} (chain : game.Chain s used t) (allows :
    game.Allows used) :
    ∃ moves : Actions, (moves.map (·.1)).Sublist used ∧
      Steps (usable game) game.leftmost s moves t := by
  induction chain with
  | nil => exact ⟨[], .slnil, .nil _⟩
  | @cons _ number _ _ _ move _ ih =>
    obtain ⟨rule, found, turns⟩ := move
    obtain ⟨moves, part, steps⟩ := ih allows.tail
    by_cases idle : isIdle rule.action
    · exact ⟨moves, part.cons _, eq_of_isIdle idle turns ▸ steps⟩
    · have listed : (number, rule.action) ∈ usable game :=
        List.mem_map_of_mem (a := (rule, number))
          (List.mem_filter.mpr ⟨game.mem_usable found allows, by simpa using idle⟩)
      exact ⟨(number, rule.action) :: moves, part.cons_cons _, .cons listed turns steps⟩

/-- To prove a bound, refute the shorter chains of usable rules. -/
theorem needs_of_refuted {game : Game} {bound : Nat}
    (refuted : ∀ moves, Steps (usable game) game.leftmost s moves t →
      game.Allows (moves.map (·.1)) → ¬ moves.length ≤ bound - 1) :
        game.Needs s t (some bound) := by
  intro used chain allows
  obtain ⟨moves, part, steps⟩ := exists_steps chain allows
  have := refuted moves steps (allows.of_sublist part)
  have := part.length_le
  simp at *; omega

def undo : Nat × Action → Nat × Action
  | (rule, .rewrite left right) => (rule, .rewrite right left)
  | turn => turn

@[simp] theorem undo_rule (move) : (undo move).1 = move.1 := by unfold undo; split <;> rfl

theorem undo_turns {move : Nat × Action} (turns : move.2.Turns leftmost s t) :
    (undo move).2.Turns false t s := by
  obtain ⟨_, _ | _ | _⟩ := move
  · exact have ⟨before, after, was, is, _⟩ := turns; ⟨before, after, is, was, by simp⟩
  all_goals simp_all [undo, Action.Turns, Function.comp_def]

theorem Steps.backwards (steps : Steps actions leftmost s moves t) {more r}
    (rest : Steps (actions.map undo) false s more r) :
    Steps (actions.map undo) false t ((moves.map undo).reverseAux more) r := by
  induction steps generalizing more with
  | nil => exact rest
  | cons listed turns _ ih => exact ih (.cons (List.mem_map_of_mem listed) (undo_turns turns) rest)

end Checker.Sweep
