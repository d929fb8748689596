import Checker.Moves
import Checker.Patterns

/-!
# Evidence `end-weights`: a weighted count of letters keeps every start from every goal

A reversal changes no count, and letters that swap must weigh the same. So each rule has a fixed
gain. If every gain is a multiple of a modulus, the remainder never changes. Otherwise, a chain must
gain at least the lightest goal less the heaviest start, and no move gains more than a rate beyond
what its limit pays for.
-/

namespace Checker

def weigh (weight : Char → Int) (w : Word) : Int := (w.map weight).sum

@[simp] theorem weigh_nil {weight} : weigh weight [] = 0 := rfl
@[simp] theorem weigh_cons {weight c w} : weigh weight (c :: w) = weight c + weigh weight w := rfl
@[simp] theorem weigh_append {weight u v} :
    weigh weight (u ++ v) = weigh weight u + weigh weight v := by
  simp [weigh]

def Action.gain (weight : Char → Int) : Action → Int
  | .rewrite left right => weigh weight right - weigh weight left
  | _ => 0

/-- Weights under which each move gains just its rule's `gain`. -/
structure LetterWeights (game : Game) where
  weight : Char → Int
  gains : ∀ rule ∈ game.usable, ∀ s t, rule.1.action.Turns game.leftmost s t →
    weigh weight t = weigh weight s + rule.1.action.gain weight

def LetterWeights.ofJson (game : Game) (json : Json) : Checked (LetterWeights game) := do
  let weights ← json.toWeights
  let weight (c : Char) := weights [c]
  let balanced : Action → Bool | .swap a b => weight a == weight b | _ => true
  let ⟨test⟩ ← require (∀ rule ∈ game.usable, balanced rule.1.action) "a swap changes the weight"
  return ⟨weight, fun rule mem s t turns => by
    have same := test rule mem
    generalize rule.1.action = action at same turns
    cases action with
    | rewrite => obtain ⟨_, _, rfl, rfl, -⟩ := turns; simp [Action.gain]; omega
    | reverse => cases turns; simp [Action.gain, weigh]
    | swap a b =>
      have : weight ∘ swapLetter a b = weight := by
        funext c; simp only [Function.comp, swapLetter]; grind
      cases turns
      simp [Action.gain, weigh, this]⟩

/-- What these uses cost, at a price for each rule. -/
def Game.spent (game : Game) (price : Rule → Nat) (used : List Nat) : Nat :=
  (game.usable.map fun rule => price rule.1 * used.count rule.2).sum

theorem sum_le_sum {rules : List (Rule × Nat)} {f g : Rule × Nat → Nat}
    (le : ∀ r ∈ rules, f r ≤ g r) : (rules.map f).sum ≤ (rules.map g).sum := by
  induction rules <;> grind

theorem Game.spent_cons {game : Game} {rule number} (price used)
    (mem : (rule, number) ∈ game.usable) :
    game.spent price used + price rule ≤ game.spent price (number :: used) := by
  obtain ⟨before, after, eq⟩ := List.append_of_mem mem
  have more (rules) := sum_le_sum (rules := rules) (f := fun r => price r.1 * used.count r.2)
    fun r _ => Nat.mul_le_mul_left _ (List.count_le_count_cons (b := number))
  have := And.intro (more before) (more after)
  simp only [spent, eq, List.map_append, List.map_cons, List.sum_append, List.sum_cons,
    List.count_cons_self, Nat.mul_succ]
  omega

/-- The most that the limits allow to be spent. -/
def Game.purse (game : Game) (price : Rule → Nat) : Nat :=
  (game.usable.map fun rule => price rule.1 * rule.1.limit.getD 0).sum

theorem Game.spent_le {game : Game} {price used} (allows : game.Allows used)
    (free : ∀ rule ∈ game.usable, rule.1.limit = none → price rule.1 = 0) :
    game.spent price used ≤ game.purse price :=
  sum_le_sum fun rule mem => by
    cases limited : rule.1.limit with
    | none => simp [free rule mem limited]
    | some limit =>
      exact Nat.mul_le_mul_left _
        (allows _ _ _ (List.mem_zipIdx_iff_getElem?.1 (List.mem_filter.1 mem).1) limited)

namespace EndWeights

/-- A bound on the weights of some strings. -/
inductive Most
  | noString
  | upTo (weight : Int)
  | endless

def Most.Bounds : Most → Int → Prop
  | .noString, _ => False
  | .upTo most, weight => weight ≤ most
  | .endless, _ => True

def Most.max : Most → Most → Most
  | .noString, m | m, .noString => m
  | .upTo a, .upTo b => .upTo (Max.max a b)
  | _, _ => .endless

def Most.add : Most → Most → Most
  | .noString, _ | _, .noString => .noString
  | .upTo a, .upTo b => .upTo (a + b)
  | _, _ => .endless

def Most.times (least : Nat) (most : Option Nat) : Most → Most
  | .noString => if least = 0 then .upTo 0 else .noString
  | .upTo a => if a ≤ 0 then .upTo (least * a) else most.elim .endless fun n => .upTo (n * a)
  | .endless => if most = some 0 then .upTo 0 else .endless

def Most.among (weights : List Int) : Most := weights.max?.elim .noString .upTo

theorem Most.among_bounds {weights : List Int} {a} (mem : a ∈ weights) :
    (among weights).Bounds a := by
  cases found : weights.max? with
  | none => simp_all
  | some most => simpa [among, found, Bounds] using (List.max?_eq_some_iff.1 found).2 a mem

theorem Most.times_bounds {m : Most} {least most weight} {parts : List Word}
    (each : ∀ part ∈ parts, m.Bounds (weigh weight part)) (low : least ≤ parts.length)
    (high : ∀ n ∈ most, parts.length ≤ n) :
    (m.times least most).Bounds (weigh weight parts.flatten) := by
  cases m with
  | noString => cases parts <;> simp_all [times, Bounds] <;> grind
  | endless => by_cases zero : most = some 0 <;> simp_all [times, Bounds]
  | upTo a =>
    have sum : weigh weight parts.flatten ≤ parts.length * a := by
      clear low high
      induction parts with
      | nil => simp
      | cons part parts ih =>
        rw [List.forall_mem_cons] at each
        have : weigh weight part ≤ a ∧ _ := ⟨each.1, ih each.2⟩
        simp only [List.flatten_cons, weigh_append, List.length_cons, Int.natCast_succ, Int.add_mul]
        omega
    by_cases light : a ≤ 0 <;> simp only [times, light, if_true, if_false]
    · exact Int.le_trans sum (Int.mul_le_mul_of_nonpos_right (by omega) light)
    cases most with
    | none => trivial
    | some n =>
      exact Int.le_trans sum (Int.mul_le_mul_of_nonneg_right (by simpa using high) (by omega))

def heaviest (letters : List Char) (weight : Char → Int) : Pattern → Most
  | .word w => .upTo (weigh weight w)
  | .oneOf named => .among (named.map weight)
  | .noneOf named => .among ((letters.filter (· ∉ named)).map weight)
  | .both p q => (heaviest letters weight p).add (heaviest letters weight q)
  | .either p q => (heaviest letters weight p).max (heaviest letters weight q)
  | .repeated p least most => (heaviest letters weight p).times least most

theorem heaviest_bounds {letters} (weight) {p : Pattern} {s} (h : p.Matches s)
    (known : s ⊆ letters) : (heaviest letters weight p).Bounds (weigh weight s) := by
  induction p generalizing s with
  | word w => cases h; exact Int.le_refl _
  | oneOf | noneOf =>
    obtain ⟨c, mem, rfl⟩ := h
    exact Most.among_bounds (List.mem_map.2 ⟨c, by simp_all, by simp⟩)
  | both p q ihp ihq =>
    obtain ⟨u, v, rfl, hu, hv⟩ := h
    have := And.intro (ihp hu (by simp_all)) (ihq hv (by simp_all))
    revert this
    rw [heaviest]
    cases heaviest letters weight p <;> cases heaviest letters weight q <;>
      simp [Most.add, Most.Bounds] <;> omega
  | either p q ihp ihq =>
    have := h.imp (ihp · known) (ihq · known)
    revert this
    rw [heaviest]
    cases heaviest letters weight p <;> cases heaviest letters weight q <;>
      simp [Most.max, Most.Bounds] <;> omega
  | repeated p least most ih =>
    obtain ⟨parts, rfl, each, low, high⟩ := h
    refine Most.times_bounds (fun part mem => ih (each part mem) ?_) low high
    exact (List.sublist_flatten_of_mem mem).subset.trans known

variable {level : Level} (scale : LetterWeights level.game)

def checkRemainders (modulus : Int) : Checked { bound // level.Needs bound } := do
  ensure (2 ≤ modulus && modulus ≤ 1000) "\"modulus\" is out of range"
  let ⟨kept⟩ ← require (∀ rule ∈ level.game.usable, modulus ∣ rule.1.action.gain scale.weight)
    "a move changes the remainder"
  let add (sum : Int) c := (sum + scale.weight c) % modulus
  let ⟨starts, ofStarts⟩ ← level.start.fold level.alphabet add (0 % modulus)
  let ⟨goals, ofGoals⟩ ← level.goal.fold level.alphabet add (0 % modulus)
  let ⟨apart⟩ ← require (∀ remainder ∈ starts, remainder ∉ goals)
    "a start and a goal have the same remainder"
  have remainder (w : Word) (sum) :
      w.foldl add (sum % modulus) = (sum + weigh scale.weight w) % modulus := by
    induction w generalizing sum with
    | nil => simp
    | cons c w ih => simpa [add, Int.add_assoc] using ih (sum + scale.weight c)
  have all {used w} (reaches : level.Reaches true used w) : w.foldl add (0 % modulus) ∈ starts := by
    induction reaches with
    | origin h known => exact ofStarts _ h known
    | step _ found step allows ih =>
      have usable := Game.mem_usable found allows
      obtain ⟨times, gain⟩ := kept _ usable
      rw [remainder] at ih ⊢
      simpa [scale.gains _ usable _ _ step, gain] using ih
  return ⟨none, fun _ solved =>
    have ⟨_, w, reaches, goal, _⟩ := solved.reaches true
    (apart _ (all reaches) (ofGoals w goal reaches.letters)).elim⟩

def checkRate (rate : Nat) : Checked { bound // level.Needs bound } := do
  let price (rule : Rule) := (rule.action.gain scale.weight - rate).toNat
  let ⟨free⟩ ← require (∀ rule ∈ level.game.usable, rule.1.limit = none → price rule.1 = 0)
    "a rule without a limit gains too much"
  match hs : heaviest level.alphabet scale.weight level.start,
    hg : heaviest level.alphabet (-scale.weight ·) level.goal with
  | .upTo start, .upTo goal =>
    let gap := -goal - start - level.game.purse price
    let ⟨far⟩ ← require (0 < gap) "a goal's weight is within reach"
    have gained {used w} (reaches : level.Reaches true used w) : level.game.Allows used ∧
        weigh scale.weight w ≤ start + rate * used.length + level.game.spent price used := by
      induction reaches with
      | origin h known =>
        have : weigh _ _ ≤ start :=
          (hs ▸ heaviest_bounds scale.weight h known : Most.Bounds (.upTo start) _)
        exact ⟨by simp [Game.Allows], by simp; omega⟩
      | @step used _ _ _ _ _ found step allows ih =>
        have usable := Game.mem_usable found allows
        have := And.intro (scale.gains _ usable _ _ step) (Game.spent_cons price used usable)
        refine ⟨allows, ?_⟩
        simp only [List.length_cons, Int.natCast_succ, Int.mul_add, price] at *
        omega
    have needs {n} (solved : level.SolvedIn n) : gap ≤ rate * n := by
      obtain ⟨used, w, reaches, h, rfl⟩ := solved.reaches true
      have negated (w) : weigh (-scale.weight ·) w = -weigh scale.weight w := by
        induction w <;> simp only [weigh_nil, weigh_cons, *] <;> omega
      have light : weigh _ w ≤ goal :=
        (hg ▸ heaviest_bounds _ h reaches.letters : Most.Bounds (.upTo goal) _)
      have := And.intro (gained reaches).2 (Game.spent_le (gained reaches).1 free)
      rw [negated] at light
      omega
    if zero : rate = 0 then
      return ⟨none, fun n solved => by have := needs solved; simp [zero] at this; omega⟩
    else return ⟨some ((gap.toNat - 1) / rate + 1), fun n solved => by
      have := needs solved
      exact Bound.admits_some.2 (Nat.div_lt_of_lt_mul (by rw [← Int.natCast_mul] at this; omega))⟩
  | _, _ => reject "no start is the heaviest, or no goal the lightest"

def check : Kind := fun level evidence => do
  let scale ← evidence.get "weights" (LetterWeights.ofJson level.game)
  match ← evidence.get? "modulus" Json.toInt with
  | some modulus => checkRemainders scale modulus
  | none =>
    let rate ← evidence.get "rate" Json.toNat
    ensure (rate ≤ 2 ^ 512) "\"rate\" is out of range"
    checkRate scale rate

end EndWeights
end Checker
