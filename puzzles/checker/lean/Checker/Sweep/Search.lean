import Std.Data.HashMap
import Checker.Sweep.Budget

/-!
# Trying everything within a budget

The search takes places in the order of their moves. It drops one that it has seen with a budget
that covers the present one. If it runs out, then what it has seen is *closed*: each place was
expanded, none was the goal, and all that they led to was seen.
-/

namespace Checker.Sweep

/-- The values of `List.foldr step init` that were asked for so far. -/
abbrev Memo {α β : Type} [DecidableEq α] [Hashable α] (step : α → β → β) (init : β) :=
  Std.DHashMap (List α) fun word => { value // value = word.foldr step init }

def Memo.fold {α β : Type} [DecidableEq α] [Hashable α] {step : α → β → β} {init : β}
    (memo : Memo step init) :
    (word : List α) → { value // value = word.foldr step init } × Memo step init
  | [] => (⟨init, rfl⟩, memo)
  | a :: rest => match memo.get? (a :: rest) with
    | some known => (known, memo)
    | none =>
      let (later, memo) := fold memo rest
      let value := ⟨step a later, by simp [later.2]⟩
      (value, memo.insert (a :: rest) value)

variable {Place Cache : Type} [DecidableEq Place] [Hashable Place]

/-- What a place leads to, or `none` if it is the goal. -/
abbrev Expand (Place Cache : Type) :=
  Cache → Place → Budget → Option (List (Place × Budget)) × Cache

def exhaust (expand : Expand Place Cache) (cache : Cache) (seen : Std.HashMap Place (List Budget))
    (layer following : List (Place × Budget)) : (fuel : Nat) → Bool
  | 0 => false
  | fuel + 1 => match layer with
    | [] => following.isEmpty || exhaust expand cache seen following [] fuel
    | (place, budget) :: layer =>
      let earlier := seen.getD place []
      if earlier.any (·.covers budget) then exhaust expand cache seen layer following fuel
      else match expand cache place budget with
        | (none, _) => false
        | (some nexts, cache) =>
          let (free, moved) := nexts.partition (·.2.moves = budget.moves)
          exhaust expand cache (seen.insert place (budget :: earlier)) (free ++ layer)
            (moved ++ following) fuel

def exhausts (expand : Expand Place Cache) (cache : Cache) (starts : List Place)
    (budget : Budget) : Bool :=
  exhaust expand cache {} (starts.map (·, budget)) [] (2 ^ 62)

/-- `Seen place used`: the place was expanded with a budget that affords the rules `used`. -/
def Closed (expand : Expand Place Cache) (price : Nat → Nat) (Seen : Place → List Nat → Prop) :
    Prop :=
  ∀ place used, Seen place used → ∃ cache budget nexts, budget.Affords price used ∧
    (expand cache place budget).1 = some nexts ∧
    ∀ next ∈ nexts, ∀ later, next.2.Affords price later → Seen next.1 later

variable {expand : Expand Place Cache} {price : Nat → Nat}

/-- What is seen in the end includes what is seen or waits now, and the rest of it was expanded. -/
theorem exhaust_sound {cache seen layer following fuel}
    (exhausted : exhaust expand cache seen layer following fuel) :
    ∃ Seen : Place → List Nat → Prop,
      (∀ place budget, budget ∈ seen.getD place [] ∨ (place, budget) ∈ layer ++ following →
        ∀ used, budget.Affords price used → Seen place used) ∧
      ∀ place used, Seen place used → ∃ budget, budget.Affords price used ∧
        (budget ∈ seen.getD place [] ∨ ∃ cache nexts, (expand cache place budget).1 = some nexts ∧
          ∀ next ∈ nexts, ∀ later, next.2.Affords price later → Seen next.1 later) := by
  fun_induction exhaust with
  | case1 | case4 => contradiction
  | case2 cache seen following fuel ih =>
    obtain empty | exhausted := Bool.or_eq_true_iff.mp exhausted
    · exact ⟨fun place used => ∃ budget ∈ seen.getD place [], budget.Affords price used,
        by grind, by grind⟩
    · simpa using ih exhausted
  | case3 cache seen following fuel place budget layer earlier covered ih =>
    obtain ⟨Seen, includes, expanded⟩ := ih exhausted
    obtain ⟨other, listed, covers⟩ := List.any_eq_true.mp covered
    have (used) (affords : budget.Affords price used) :=
      includes place other (.inl listed) used (affords.of_covers covers)
    exact ⟨Seen, by grind, expanded⟩
  | case5 cache seen _ _ place budget _ earlier _ nexts _ found free moved parts ih =>
    obtain ⟨Seen, includes, expanded⟩ := ih exhausted
    have waits : ∀ next ∈ nexts, next ∈ free ∨ next ∈ moved := by
      simp only [List.partition_eq_filter_filter] at parts; grind
    have known (p b) : b ∈ (seen.insert place (budget :: earlier)).getD p [] ↔
        b ∈ seen.getD p [] ∨ p = place ∧ b = budget := by grind
    refine ⟨Seen, fun p b listed => includes p b (by grind), fun p used is_seen => ?_⟩
    obtain ⟨b, affords, old | new⟩ := expanded p used is_seen
    · obtain old | ⟨rfl, rfl⟩ := (known p b).mp old
      · exact ⟨b, affords, .inl old⟩
      · exact ⟨b, affords, .inr ⟨cache, nexts, by rw [found],
          fun next listed => includes next.1 next.2 (by grind)⟩⟩
    · exact ⟨b, affords, .inr new⟩

theorem exists_closed {cache starts start budget used}
    (exhausted : exhausts expand cache starts budget) (listed : start ∈ starts)
    (affords : budget.Affords price used) : ∃ Seen, Closed expand price Seen ∧ Seen start used := by
  obtain ⟨Seen, includes, expanded⟩ := exhaust_sound (price := price) exhausted
  refine ⟨Seen, fun place used is_seen => ?_, includes start budget (by simp [listed]) used affords⟩
  obtain ⟨budget, affords, old | ⟨cache, nexts, found⟩⟩ := expanded place used is_seen
  · simp at old
  · exact ⟨cache, budget, nexts, affords, found⟩

end Checker.Sweep
