import Std.Data.HashMap.Basic
import Checker.Orbits

/-!
# Evidence `normal-forms`: the start and the goal simplify to different words

Each simplification makes a word shorter, or as long but earlier in the alphabet, so simplifying
ends. If every overlap of two left sides can be joined again, any two ways to simplify a word can
(Newman's lemma). If both sides of each rule can be joined, then so can the ends of any chain.

Two kinds of overlap need no check. If neither left side spans it, and a third lies inside it and
touches neither end, each of the two agrees with the third within a shorter word. And if no rule
changes the length, no word is ever longer than the start, so `longest` may cap overlaps.
-/

namespace Checker.NormalForms

abbrev System := List (Word × Word)

variable {system : System}

def Step (system : System) (s t : Word) : Prop :=
  ∃ rule ∈ system, ∃ before after, s = before ++ rule.1 ++ after ∧ t = before ++ rule.2 ++ after

inductive Steps (system : System) : Word → Word → Prop
  | refl (s) : Steps system s s
  | head {s t u} : Step system s t → Steps system t u → Steps system s u

def Joins (system : System) (s t : Word) : Prop := ∃ u, Steps system s u ∧ Steps system t u

def Confluent (system : System) (w : Word) : Prop :=
  ∀ s t, Steps system w s → Steps system w t → Joins system s t

theorem Step.of {rule} (mem : rule ∈ system) (before after : Word) :
    Step system (before ++ rule.1 ++ after) (before ++ rule.2 ++ after) :=
  ⟨rule, mem, _, _, rfl, rfl⟩

theorem Step.steps {s t} (step : Step system s t) : Steps system s t := .head step (.refl t)

theorem Step.within {s t} (step : Step system s t) (u v : Word) :
    Step system (u ++ s ++ v) (u ++ t ++ v) := by
  obtain ⟨rule, mem, before, after, rfl, rfl⟩ := step
  simpa using Step.of mem (u ++ before) (after ++ v)

theorem Steps.trans {s t u} (first : Steps system s t) (second : Steps system t u) :
    Steps system s u := by
  induction first with
  | refl => exact second
  | head step _ ih => exact .head step (ih second)

theorem Steps.within {s t} (steps : Steps system s t) (u v : Word) :
    Steps system (u ++ s ++ v) (u ++ t ++ v) := by
  induction steps with
  | refl => exact .refl _
  | head step _ ih => exact .head (step.within u v) ih

theorem Joins.within {s t} : Joins system s t → ∀ u v, Joins system (u ++ s ++ v) (u ++ t ++ v)
  | ⟨_, hs, ht⟩, u, v => ⟨_, hs.within u v, ht.within u v⟩

theorem Joins.symm {s t} : Joins system s t → Joins system t s
  | ⟨u, hs, ht⟩ => ⟨u, ht, hs⟩

theorem Joins.trans {s t u} :
    Joins system s t → Joins system t u → Confluent system t → Joins system s u
  | ⟨a, sa, ta⟩, ⟨b, tb, ub⟩, confluent =>
    have ⟨c, ac, bc⟩ := confluent a b ta tb
    ⟨c, sa.trans ac, ub.trans bc⟩

/-! ## Simplifying ends -/

/-- A word as a numeral. Of two equally long ones, the earlier in the alphabet is the smaller. -/
def rank : Word → Nat
  | [] => 0
  | c :: w => c.toNat * 0x110000 ^ w.length + rank w

theorem rank_append (u v : Word) : rank (u ++ v) = rank u * 0x110000 ^ v.length + rank v := by
  induction u <;> simp [rank, Nat.add_mul, Nat.pow_add, Nat.mul_assoc, Nat.add_assoc, *]

def Simpler (s t : Word) : Prop := s.length < t.length ∨ s.length = t.length ∧ rank s < rank t

instance (s t) : Decidable (Simpler s t) := inferInstanceAs (Decidable (_ ∨ _))

theorem Step.simpler {s t} (ordered : ∀ rule ∈ system, Simpler rule.2 rule.1)
    (step : Step system s t) : Simpler t s := by
  obtain ⟨rule, mem, before, after, rfl, rfl⟩ := step
  obtain shorter | ⟨same, earlier⟩ := ordered rule mem
  · exact .inl (by simpa)
  · refine .inr ⟨by simpa, ?_⟩
    simp only [rank_append, same, Nat.add_lt_add_iff_right]
    exact Nat.mul_lt_mul_of_pos_right (by omega) (Nat.pow_pos (by omega))

/-! ## Overlaps -/

/-- The left side of `inner` begins at `shared`, within `outer.1 = front ++ shared`. -/
def OverlapsJoin (system : System) (fits : Nat → Bool) (outer inner : Word × Word)
    (front shared : Word) : Prop :=
  (∀ back, shared = inner.1 ++ back → fits outer.1.length →
    Joins system outer.2 (front ++ inner.2 ++ back)) ∧
  ∀ back, inner.1 = shared ++ back → fits (outer.1 ++ back).length →
    Joins system (outer.2 ++ back) (front ++ inner.2) ∨
      front ≠ [] ∧ back ≠ [] ∧ ∃ third, Step system (front.tail ++ shared ++ back.dropLast) third

/-- Two steps from `w` can be joined, if all simpler words are confluent. -/
theorem joins_of_overlaps {fits : Nat → Bool} (shorter : ∀ m n, m ≤ n → fits n → fits m)
    (ordered : ∀ rule ∈ system, Simpler rule.2 rule.1)
    (overlaps : ∀ outer ∈ system, ∀ inner ∈ system, ∀ front shared, outer.1 = front ++ shared →
      shared ≠ [] → OverlapsJoin system fits outer inner front shared)
    {w a front b c outer inner} (memOuter : outer ∈ system) (memInner : inner ∈ system)
    (fitting : fits w.length) (ih : ∀ v, Simpler v w → Confluent system v)
    (whole : w = a ++ outer.1 ++ b) (same : outer.1 ++ b = front ++ (inner.1 ++ c)) :
    Joins system (a ++ outer.2 ++ b) (a ++ front ++ inner.2 ++ c) := by
  have apart (gap) (hf : front = outer.1 ++ gap) (hb : b = gap ++ (inner.1 ++ c)) :
      Joins system (a ++ outer.2 ++ b) (a ++ front ++ inner.2 ++ c) :=
    ⟨a ++ outer.2 ++ gap ++ inner.2 ++ c,
      by simpa [hb] using (Step.of memInner (a ++ outer.2 ++ gap) c).steps,
      by simpa [hf] using (Step.of memOuter a (gap ++ inner.2 ++ c)).steps⟩
  obtain ⟨gap, hf, hb⟩ | ⟨shared, split, rest⟩ := List.append_eq_append_iff.1 same
  · exact apart gap hf hb
  by_cases empty : shared = []
  · exact apart [] (by simp [split, empty]) (by simp [rest, empty])
  obtain ⟨inside, across⟩ := overlaps outer memOuter inner memInner front shared split empty
  obtain ⟨back, hs, rfl⟩ | ⟨back, hi, rfl⟩ := List.append_eq_append_iff.1 rest
  · simpa using (inside back hs (shorter _ _ (by simp [whole]; omega) fitting)).within a b
  obtain joins | ⟨hasFirst, hasLast, third, step⟩ :=
    across back hi (shorter _ _ (by simp [whole]; omega) fitting)
  · simpa using joins.within a c
  obtain ⟨x, front, rfl⟩ := List.exists_cons_of_ne_nil hasFirst
  obtain ⟨back, y, rfl⟩ : ∃ back' y, back = back' ++ [y] :=
    ⟨_, _, (List.dropLast_concat_getLast hasLast).symm⟩
  simp only [List.tail_cons, List.dropLast_concat] at step
  have withoutLast : Joins system (outer.2 ++ back) (x :: third) :=
    ih (outer.1 ++ back) (.inl (by simp [whole]; omega)) _ _
      (by simpa using (Step.of memOuter [] back).steps)
      (by simpa [split] using (step.within [x] []).steps)
  have withoutFirst : Joins system (third ++ [y]) (front ++ inner.2) :=
    ih (front ++ inner.1) (.inl (by simp [whole, split, hi]; omega)) _ _
      (by simpa [hi] using (step.within [] [y]).steps)
      (by simpa using (Step.of memInner front []).steps)
  refine Joins.trans (t := a ++ x :: third ++ y :: c) ?_ ?_ (ih _ (Step.simpler ordered ?_))
  · simpa using withoutLast.within a (y :: c)
  · simpa using withoutFirst.within (a ++ [x]) c
  · simpa [whole, split] using step.within (a ++ [x]) (y :: c)

/-- Newman's lemma, for the words whose length `fits`. -/
theorem confluent_of_overlaps {fits : Nat → Bool} (shorter : ∀ m n, m ≤ n → fits n → fits m)
    (ordered : ∀ rule ∈ system, Simpler rule.2 rule.1)
    (overlaps : ∀ outer ∈ system, ∀ inner ∈ system, ∀ front shared, outer.1 = front ++ shared →
      shared ≠ [] → OverlapsJoin system fits outer inner front shared)
    (w : Word) (fitting : fits w.length) : Confluent system w := by
  have ih (v) (simpler : Simpler v w) : Confluent system v :=
    confluent_of_overlaps shorter ordered overlaps v
      (shorter _ _ (by unfold Simpler at simpler; omega) fitting)
  have locally {s t} (first : Step system w s) (second : Step system w t) : Joins system s t := by
    obtain ⟨one, memOne, a, b, hw, rfl⟩ := first
    obtain ⟨other, memOther, c, d, hw', rfl⟩ := second
    have same : a ++ (one.1 ++ b) = c ++ (other.1 ++ d) := by simpa using hw.symm.trans hw'
    obtain ⟨front, rfl, rest⟩ | ⟨front, rfl, rest⟩ := List.append_eq_append_iff.1 same
    · exact joins_of_overlaps shorter ordered overlaps memOne memOther fitting ih hw rest
    · exact (joins_of_overlaps shorter ordered overlaps memOther memOne fitting ih hw' rest).symm
  rintro s t (_ | ⟨first, toS⟩) toT
  · exact ⟨t, toT, .refl t⟩
  obtain _ | ⟨second, toT⟩ := toT
  · exact ⟨s, .refl s, .head first toS⟩
  exact (Joins.trans ⟨s, .refl s, toS⟩ (locally first second) (ih _ (first.simpler ordered))).trans
    ⟨t, toT, .refl t⟩ (ih _ (second.simpler ordered))
termination_by (w.length, rank w)
decreasing_by exact Prod.lex_def.2 simpler

/-! ## The check -/

/-- The rules by their left sides, read backwards, and the lengths of those. -/
structure Index (system : System) where
  rules : Std.HashMap Word { rule // rule ∈ system }
  lengths : List Nat

/-- Simplify `read.reverse ++ rest`, where no left side lies within `read`. -/
def Index.simplify (index : Index system) (w : Word) : (fuel : Nat) → (read rest : Word) →
    Steps system w (read.reverse ++ rest) → { t // Steps system w t }
  | 0, _, _, steps | _, _, [], steps => ⟨_, steps⟩
  | fuel + 1, read, c :: rest, steps =>
    match index.lengths.findSome? fun length => index.rules[(c :: read).take length]? with
    | none => index.simplify w fuel (c :: read) rest (by simpa using steps)
    | some ⟨rule, mem⟩ =>
      let before := (c :: read).drop rule.1.length
      if ends : rule.1.reverse <+: c :: read then
        index.simplify w fuel before (rule.2 ++ rest) <| steps.trans <| by
          have : read.reverse ++ c :: rest = before.reverse ++ rule.1 ++ rest := by
            simpa [before] using congrArg (·.reverse ++ rest)
              (List.prefix_iff_eq_append.1 ends).symm
          simpa [this] using (Step.of mem before.reverse rest).steps
      else ⟨_, steps⟩

def Index.normalForm (index : Index system) (w : Word) : { t // Steps system w t } :=
  index.simplify w (2 ^ 62) [] w (.refl w)

def Index.agree (index : Index system) (s t : Word) : Bool :=
  (index.normalForm s).1 == (index.normalForm t).1

theorem Index.joins {index : Index system} {s t} (agree : index.agree s t) : Joins system s t :=
  ⟨_, (index.normalForm s).2, eq_of_beq agree ▸ (index.normalForm t).2⟩

def Index.overlapJoins (index : Index system) (fits : Nat → Bool) (outer inner : Word × Word)
    (front shared : Word) : Bool :=
  (!inner.1.isPrefixOf shared || !fits outer.1.length ||
    index.agree outer.2 (front ++ inner.2 ++ shared.drop inner.1.length)) &&
  (!shared.isPrefixOf inner.1 ||
    let back := inner.1.drop shared.length
    let inside := front.tail ++ shared ++ back.dropLast
    !fits (outer.1 ++ back).length ||
      front != [] && back != [] && (index.normalForm inside).1 != inside ||
      index.agree (outer.2 ++ back) (front ++ inner.2))

theorem Index.overlapJoins_sound {index : Index system} {fits outer inner front shared}
    (test : index.overlapJoins fits outer inner front shared) :
    OverlapsJoin system fits outer inner front shared := by
  obtain ⟨inside, across⟩ := Bool.and_eq_true _ _ ▸ test
  have begins (u v : Word) : u.isPrefixOf (u ++ v) = true := by simp
  refine ⟨fun back eq fitting => joins (index := index) ?_, fun back eq fitting => ?_⟩
  · simpa [eq, fitting, begins] using inside
  rw [eq, List.drop_left] at across
  simp only [begins, fitting, Bool.not_true, Bool.false_or, Bool.or_eq_true,
    Bool.and_eq_true, bne_iff_ne] at across
  obtain ⟨⟨hasFirst, hasLast⟩, changes⟩ | agree := across
  · generalize index.normalForm _ = result at changes
    obtain ⟨_, _ | ⟨step, _⟩⟩ := result
    · exact (changes rfl).elim
    · exact .inr ⟨hasFirst, hasLast, _, step⟩
  · exact .inl (joins agree)

def isSimplest (system : System) (w : Word) : Bool :=
  system.all fun rule => absentBefore rule.1 w.length w

theorem eq_of_isSimplest {w t} (ordered : ∀ rule ∈ system, Simpler rule.2 rule.1)
    (simplest : isSimplest system w) (steps : Steps system w t) : w = t := by
  obtain _ | ⟨⟨rule, mem, before, after, eq, -⟩, -⟩ := steps
  · rfl
  have long := (absentBefore_iff (Nat.le_refl _)).1 (List.all_eq_true.1 simplest rule mem) _ _ eq
  have empty : rule.1 = [] :=
    List.length_eq_zero_iff.1 (by simp only [eq, List.length_append] at long; omega)
  simpa [Simpler, empty, rank] using ordered rule mem

def check : KindOnWords := fun game start goal evidence => do
  let orbits ← Orbits.of game start goal evidence
  let system ← evidence.get "rules" (Json.toList (Json.toPair Json.toWord Json.toWord))
  let ⟨ordered⟩ ← require (∀ rule ∈ system, Simpler rule.2 rule.1)
    "a simplification does not simplify"
  let longest ← evidence.get? "longest" Json.toNat
  let fits (length : Nat) := longest.all (length ≤ ·)
  let ⟨capped⟩ ← require ((∀ s ∈ orbits.starts, fits s.length) ∧
    ∀ r ∈ orbits.rewrites, longest = none ∨ r.left.length = r.right.length)
      "a string can be longer than \"longest\""
  let index : Index system := ⟨.ofList (system.attach.map fun rule => (rule.1.1.reverse, rule)),
    (system.map (·.1.length)).eraseDups⟩
  let ⟨overlaps⟩ ← require (∀ outer ∈ system, ∀ place ∈ List.range outer.1.length,
    let (front, shared) := outer.1.splitAt place
    system.all fun inner => index.overlapJoins fits outer inner front shared)
    "the result of simplifying depends on the order of steps"
  let ⟨kept⟩ ← require (∀ r ∈ orbits.rewrites, fits r.left.length → index.agree r.left r.right)
    "a rule changes the normal form"
  let target := index.normalForm orbits.target
  let ⟨apart⟩ ← require (isSimplest system target ∧ ∀ s ∈ orbits.starts,
    isSimplest system (index.normalForm s) ∧ (index.normalForm s).1 ≠ target.1)
    "the start and the goal have the same normal form"
  have shorter (m n) (le : m ≤ n) (h : fits n) : fits m := by
    cases longest <;> simp_all [fits]; omega
  have confluent :=
    confluent_of_overlaps shorter ordered fun outer mem inner memInner front shared eq long =>
    Index.overlapJoins_sound (index := index) <| by
      have := overlaps outer mem front.length (by simp [eq, List.length_pos_iff, long])
      simp only [eq, List.splitAt_eq, List.take_left, List.drop_left, List.all_eq_true] at this
      exact this inner memInner
  have joined {s used t} (derives : Derives orbits.rewrites s used t) (fitting : fits s.length) :
      Joins system s t ∧ fits t.length := by
    induction derives with
    | nil s => exact ⟨⟨s, .refl s, .refl s⟩, fitting⟩
    | @cons r before after _ _ mem _ ih =>
      have next : fits (before ++ r.right ++ after).length := by
        obtain free | same := capped.2 r mem
        · simp [fits, free]
        · simpa only [List.length_append, same] using fitting
      have here := Index.joins (kept r mem (shorter _ _ (by simp; omega) fitting))
      exact ⟨(here.within before after).trans (ih next).1 (confluent _ next), (ih next).2⟩
  return ⟨none, fun used chain allows => by
    obtain ⟨s, mem, _, derives, -⟩ := orbits.derives used chain allows
    obtain ⟨joins, fitting⟩ := joined derives (capped.1 s mem)
    obtain ⟨u, fromStart, fromGoal⟩ :=
      (Joins.trans ⟨_, .refl _, (index.normalForm s).2⟩ joins (confluent _ (capped.1 s mem))).trans
        ⟨_, target.2, .refl _⟩ (confluent _ fitting)
    exact ((apart.2 s mem).2 <| (eq_of_isSimplest ordered (apart.2 s mem).1 fromStart).trans
      (eq_of_isSimplest ordered apart.1 fromGoal).symm).elim⟩

end Checker.NormalForms
