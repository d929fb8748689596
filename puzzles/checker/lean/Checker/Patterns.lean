import Checker.Statement
import Checker.Closure

/-!
# Following a pattern, letter by letter

`p.after c` lists patterns that together match just what may follow `c` in a string of `p`
(Antimirov's partial derivatives). They are the states of a finite automaton.
-/

namespace Checker

deriving instance DecidableEq, Hashable for Pattern

namespace Pattern

def matchesEmpty : Pattern → Bool
  | .word w => w.isEmpty
  | .oneOf _ | .noneOf _ => false
  | .both p q => p.matchesEmpty && q.matchesEmpty
  | .either p q => p.matchesEmpty || q.matchesEmpty
  | .repeated p least most => (least == 0 || p.matchesEmpty) && most.all (least ≤ ·)

def after (c : Char) : Pattern → List Pattern
  | .word [] => []
  | .word (first :: rest) => if c = first then [.word rest] else []
  | .oneOf letters => if c ∈ letters then [.word []] else []
  | .noneOf letters => if c ∈ letters then [] else [.word []]
  | .both p q => (p.after c).map (.both · q) ++ if p.matchesEmpty then q.after c else []
  | .either p q => p.after c ++ q.after c
  | .repeated p least most =>
    if most = some 0 then []
    else (p.after c).map (.both · (.repeated p (least - 1) (most.map (· - 1))))

theorem matchesEmpty_iff {p : Pattern} : p.matchesEmpty ↔ p.Matches [] := by
  induction p with
  | repeated p least most ih =>
    simp only [matchesEmpty, Matches, Bool.and_eq_true, Bool.or_eq_true, ih]
    constructor
    · exact fun h => ⟨.replicate least [], by simp, by grind, by simp, by cases most <;> simp_all⟩
    · rintro ⟨parts, flat, each, low, high⟩
      refine ⟨?_, by cases most <;> simp_all <;> omega⟩
      cases parts with
      | nil => exact .inl (by simpa using low)
      | cons part => exact .inr ((List.append_eq_nil_iff.1 flat.symm).1 ▸ each part (by simp))
  | both p q => simp_all [matchesEmpty, Matches]; grind
  | word w => cases w <;> simp [matchesEmpty, Matches]
  | _ => simp_all [matchesEmpty, Matches]

/-- Empty parts can stand behind the first letter's part. -/
theorem first_part {parts : List Word} {c s} (flat : parts.flatten = c :: s) :
    ∃ u rest, parts.Perm ((c :: u) :: rest) ∧ s = u ++ rest.flatten := by
  induction parts with
  | nil => simp at flat
  | cons part parts ih =>
    cases part with
    | nil =>
      obtain ⟨u, rest, perm, eq⟩ := ih flat
      exact ⟨u, [] :: rest, (perm.cons _).trans (.swap ..), eq⟩
    | cons d u => obtain ⟨rfl, rfl⟩ := List.cons.inj flat; exact ⟨u, parts, .refl _, rfl⟩

theorem after_complete {p : Pattern} {c s} (h : p.Matches (c :: s)) :
    ∃ q ∈ p.after c, q.Matches s := by
  induction p generalizing s with
  | word w => cases h; simp [after, Matches]
  | oneOf | noneOf => obtain ⟨_, _, ⟨⟩⟩ := h; simp_all [after, Matches]
  | either p q ihp ihq => simp only [after, Matches] at *; grind
  | both p q ihp ihq =>
    obtain ⟨u, v, eq, hu, hv⟩ := h
    cases u with
    | nil =>
      obtain ⟨r, mem, hr⟩ := ihq (s := s) (by simpa [eq] using hv)
      exact ⟨r, by simp [after, matchesEmpty_iff.2 hu, mem], hr⟩
    | cons d u =>
      obtain ⟨rfl, rfl⟩ := List.cons.inj eq
      obtain ⟨r, mem, hr⟩ := ihp hu
      exact ⟨.both r q, by simp [after, mem], u, v, rfl, hr, hv⟩
  | repeated p least most ih =>
    obtain ⟨parts, flat, each, low, high⟩ := h
    obtain ⟨u, rest, perm, rfl⟩ := first_part flat.symm
    simp only [perm.mem_iff, perm.length_eq, List.length_cons,
      List.forall_mem_cons] at each low high
    obtain ⟨r, mem, hr⟩ := ih each.1
    have : most ≠ some 0 := fun zero => by simp [zero] at high
    refine ⟨.both r (.repeated p (least - 1) (most.map (· - 1))), by simp [after, this, mem],
      u, _, rfl, hr, rest, rfl, each.2, by omega, ?_⟩
    cases most <;> simp_all <;> omega

theorem after_sound {p q : Pattern} {c s} (mem : q ∈ p.after c) (h : q.Matches s) :
    p.Matches (c :: s) := by
  induction p generalizing q s with
  | word w => cases w <;> simp_all [after, Matches]
  | oneOf | noneOf => simp_all [after, Matches]
  | either p r ihp ihr => simp only [after, Matches] at *; grind
  | both p r ihp ihr =>
    simp only [after, List.mem_append, List.mem_map, List.mem_ite_nil_right] at mem
    obtain ⟨q, mem, rfl⟩ | ⟨empty, mem⟩ := mem
    · obtain ⟨u, v, rfl, hu, hv⟩ := h
      exact ⟨c :: u, v, rfl, ihp mem hu, hv⟩
    · exact ⟨[], _, rfl, matchesEmpty_iff.1 empty, ihr mem h⟩
  | repeated p least most ih =>
    simp only [after, List.mem_ite_nil_left, List.mem_map] at mem
    obtain ⟨room, q, mem, rfl⟩ := mem
    obtain ⟨u, _, rfl, hu, rest, rfl, each, low, high⟩ := h
    refine ⟨(c :: u) :: rest, rfl, List.forall_mem_cons.2 ⟨ih mem hu, each⟩, by simp; omega, ?_⟩
    cases most <;> simp_all <;> omega

/-- A step of the deterministic automaton. -/
def allAfter (ps : List Pattern) (c : Char) : List Pattern := (ps.flatMap (after c)).eraseDups

theorem allAfter_iff {ps : List Pattern} {s : Word} :
    (s.foldl allAfter ps).any matchesEmpty ↔ ∃ p ∈ ps, p.Matches s := by
  induction s generalizing ps with
  | nil => simp [matchesEmpty_iff]
  | cons c s ih =>
    simp only [List.foldl_cons, ih, allAfter, List.mem_eraseDups, List.mem_flatMap]
    grind [after_sound, after_complete]

instance (p : Pattern) (s : Word) : Decidable (p.Matches s) :=
  decidable_of_iff _ (allAfter_iff (ps := [p]) (s := s) |>.trans (by simp))

/-- Every value that `step` makes of `first`, over a string of `p` with these letters. -/
def fold {α : Type} [BEq α] [Hashable α] [LawfulBEq α] (p : Pattern) (letters : List Char)
    (step : α → Char → α) (first : α) :
    Checked { all : List α // ∀ s, p.Matches s → s ⊆ letters → s.foldl step first ∈ all } :=
  match p with
  | .word w => pure ⟨[w.foldl step first], by simp +contextual [Matches]⟩
  | p => do
    let found ← closure [(p, first)] fun (q, a) =>
      letters.flatMap fun c => (q.after c).map (·, step a c)
    have follow (s) : ∀ q a, (q, a) ∈ found.all → q.Matches s → s ⊆ letters →
        s.foldl step a ∈ (found.all.filter (·.1.matchesEmpty)).map (·.2) := by
      induction s with
      | nil => exact fun q a held h _ => by simpa using ⟨q, held, matchesEmpty_iff.2 h⟩
      | cons c s ih =>
        intro q a held h known
        rw [List.cons_subset] at known
        obtain ⟨r, mem, hr⟩ := after_complete h
        refine ih r _ (found.closed _ held _ ?_) hr known.2
        simpa using ⟨c, known.1, r, mem, rfl, rfl⟩
    return ⟨_, fun s => follow s p first (found.has_seeds _ (by simp))⟩

/-- Only a guess, which spares `members` an endless search. -/
def hasLoop : Pattern → Bool
  | .word _ | .oneOf _ | .noneOf _ => false
  | .both p q | .either p q => p.hasLoop || q.hasLoop
  | .repeated p _ most => most != some 0 && (p.hasLoop || most.isNone && readsLetter p)
where
  readsLetter : Pattern → Bool
    | .word w => !w.isEmpty
    | .oneOf _ | .noneOf _ => true
    | .both p q | .either p q => readsLetter p || readsLetter q
    | .repeated p _ most => most != some 0 && readsLetter p

def members (p : Pattern) (letters : List Char) :
    Checked { all : List Word // ∀ s, p.Matches s → s ⊆ letters → s ∈ all } := do
  ensure (!p.hasLoop) "the strings of a pattern cannot be listed"
  let ⟨backwards, complete⟩ ← p.fold letters (fun w c => c :: w) []
  return ⟨backwards.map List.reverse, fun s h known =>
    List.mem_map.2 ⟨_, complete s h known, by simp⟩⟩

/-- No string of these letters matches both. -/
def apart (p q : Pattern) (letters : List Char) :
    Checked (PLift (∀ s, p.Matches s → s ⊆ letters → ¬ q.Matches s)) := do
  let ⟨ends, complete⟩ ← p.fold letters allAfter [q]
  let ⟨test⟩ ← require (∀ qs ∈ ends, ¬ qs.any matchesEmpty) "a start is a goal"
  return ⟨fun s hp known hq => test _ (complete s hp known) (allAfter_iff.2 ⟨q, by simp, hq⟩)⟩

end Pattern
end Checker
