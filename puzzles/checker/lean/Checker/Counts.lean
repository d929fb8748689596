import Checker.Moves

/-!
# Use counts

Evidence tracks some groups of limited rules, and counts the uses of each group. Other limits are
ignored, which only adds chains. Counts that it holds may be lower than the true ones.
-/

namespace Checker

abbrev Counts := List Nat

/-- No count is higher. -/
def Counts.within : Counts → Counts → Bool
  | [], [] => true
  | a :: as, b :: bs => a ≤ b && within as bs
  | _, _ => false

theorem Counts.within_refl (a : Counts) : a.within a := by
  induction a <;> simp_all [within]

theorem Counts.within_trans {a b c : Counts} (ab : a.within b) (bc : b.within c) : a.within c := by
  induction a generalizing b c <;> cases b <;> cases c <;> simp_all [within] <;> grind

structure Group (game : Game) where
  numbers : List Nat
  room : Nat
  fits : ∀ used, game.Allows used → used.countP (· ∈ numbers) ≤ room

/-- The room of a group is the sum of its limits. -/
def Group.of (game : Game) : List Nat → Checked (Group game)
  | [] => pure ⟨[], 0, by simp⟩
  | number :: numbers => do
    let group ← of game numbers
    match found : game.rules[number]? with
    | some ⟨_, some limit⟩ =>
      return ⟨number :: group.numbers, limit + group.room, fun used allows => by
        refine Nat.le_trans ?_ (Nat.add_le_add (allows _ _ _ found rfl) (group.fits used allows))
        clear allows
        induction used <;> grind⟩
    | _ => reject "a tracked rule does not exist, or has no limit"

abbrev Tracked (game : Game) := List (Group game)

namespace Tracked

def of (game : Game) (groups : List (List Nat)) : Checked (Tracked game) := do
  ensure (groups.flatten.eraseDups == groups.flatten) "a rule is tracked twice"
  groups.mapM (Group.of game)

variable {game : Game} (tracked : Tracked game)

/-- The true counts. -/
def tally (used : List Nat) : Counts := tracked.map fun group => used.countP (· ∈ group.numbers)

def after (number : Nat) (counts : Counts) : Counts :=
  tracked.zipWith (fun group n => if number ∈ group.numbers then n + 1 else n) counts

/-- Both counts together keep the limits. -/
def fitTogether : Tracked game → Counts → Counts → Bool
  | group :: groups, a :: as, b :: bs => a + b ≤ group.room && fitTogether groups as bs
  | _, _, _ => true

def fit : Tracked game → Counts → Bool
  | group :: groups, a :: as => a ≤ group.room && fit groups as
  | _, _ => true

def readCounts (json : Json) : Checked Counts := do
  let counts ← json.toList Json.toNat
  ensure (counts.length == tracked.length) "the use counts are not those of the tracked rules"
  return counts

variable {tracked}

theorem after_within {counts : Counts} {used} (number) (low : counts.within (tracked.tally used)) :
    (tracked.after number counts).within (tracked.tally (number :: used)) := by
  induction tracked generalizing counts <;> cases counts <;>
    simp_all [tally, after, Counts.within] <;> grind

theorem fit_of_allows {counts : Counts} {used} (allows : game.Allows used)
    (low : counts.within (tracked.tally used)) : tracked.fit counts := by
  induction tracked generalizing counts with
  | nil => simp [fit]
  | cons group =>
    have := group.fits used allows
    cases counts <;> simp_all [tally, fit, Counts.within] <;> omega

theorem fitTogether_of_allows {a b : Counts} {near far} (allows : game.Allows (near ++ far))
    (lowA : a.within (tracked.tally near)) (lowB : b.within (tracked.tally far)) :
    tracked.fitTogether a b := by
  induction tracked generalizing a b with
  | nil => simp [fitTogether]
  | cons group =>
    have := group.fits _ allows
    cases a <;> cases b <;> simp_all [tally, fitTogether, Counts.within] <;> omega

end Tracked
end Checker
