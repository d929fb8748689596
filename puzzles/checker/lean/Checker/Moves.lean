import Std.Data.HashSet.Lemmas
import Checker.Evidence

/-!
# Moves from either end

Most evidence speaks of what can be reached from the start, or of what can reach the goal. With
`forward = false` the ends trade places and moves are undone, so that one argument serves both.
-/

namespace Checker

/-- A move from `s` to `t`; or, backwards, one from `t` to `s`. -/
def Action.Steps (action : Action) (leftmost forward : Bool) (s t : Word) : Prop :=
  if forward then action.Turns leftmost s t else action.Turns leftmost t s

/-- `left` occurs at none of the first so many places of a word. -/
def absentBefore (left : Word) : Nat → Word → Bool
  | 0, _ => true
  | places + 1, s => !left.isPrefixOf s && absentBefore left places s.tail

theorem absentBefore_iff {left : Word} {places s} (within : places ≤ s.length) :
    absentBefore left places s ↔
      ∀ before after, s = before ++ left ++ after → places ≤ before.length := by
  induction places generalizing s with
  | zero => simp [absentBefore]
  | succ places ih =>
    obtain _ | ⟨c, s⟩ := s
    · simp at within
    simp only [absentBefore, Bool.and_eq_true, List.tail_cons, ih (Nat.le_of_succ_le_succ within),
      Bool.not_eq_true', ← Bool.not_eq_true, List.isPrefixOf_iff_prefix]
    constructor
    · rintro ⟨here, later⟩ (_ | ⟨d, before⟩) after eq
      · exact (here ⟨after, eq.symm⟩).elim
      · exact Nat.succ_le_succ (later before after (List.cons.inj eq).2)
    · refine fun h => ⟨fun ⟨after, eq⟩ => ?_, fun before after eq => ?_⟩
      · simpa using h [] after eq.symm
      · simpa using h (c :: before) after (by simp [eq])

/-- Replace each occurrence of `old` in `rest`, which follows `passed.reverse`, where `fits` allows
the place and the result. -/
@[specialize]
def replacements (old new : Word) (fits : Word → Word → Bool) (passed rest : Word)
    (found : List Word) : List Word :=
  let found :=
    if old.isPrefixOf rest then
      let result := passed.reverseAux (new ++ rest.drop old.length)
      if fits passed result then result :: found else found
    else found
  match rest with
  | [] => found
  | c :: rest => replacements old new fits (c :: passed) rest found

theorem replacements_keeps {old new fits passed rest found t} (held : t ∈ found) :
    t ∈ replacements old new fits passed rest found := by
  induction rest generalizing passed found <;> unfold replacements <;> grind

theorem replacements_complete {old new fits passed before after found t}
    (result : t = passed.reverse ++ (before ++ new ++ after))
    (allowed : fits (before.reverse ++ passed) t) :
    t ∈ replacements old new fits passed (before ++ old ++ after) found := by
  induction before generalizing passed found with
  | nil =>
    have here : old.isPrefixOf (old ++ after) := by simp
    unfold replacements
    simp only [List.nil_append, List.reverse_nil] at result allowed
    simp only [List.nil_append, here, List.drop_left, List.reverseAux_eq, ← result, allowed,
      if_true]
    split
    · simp
    · exact replacements_keeps (by simp)
  | cons c before ih =>
    unfold replacements
    exact ih (by simpa using result) (by simpa using allowed)

/-- Every word that one step leads to. -/
def Action.neighbours (leftmost forward : Bool) (s : Word) : Action → List Word
  | .rewrite left right =>
    let fits passed t := !leftmost || absentBefore left passed.length (if forward then s else t)
    if forward then replacements left right fits [] s [] else replacements right left fits [] s []
  | .reverse => [s.reverse]
  | .swap a b => [s.map (swapLetter a b)]

/-- Reversals and swaps undo themselves. -/
theorem Action.Steps.reverse {leftmost forward s t}
    (h : Action.reverse.Steps leftmost forward s t) : t = s.reverse := by
  cases forward <;> simp_all [Steps, Turns]

theorem Action.Steps.swap {a b leftmost forward s t}
    (h : (Action.swap a b).Steps leftmost forward s t) : t = s.map (swapLetter a b) := by
  cases forward <;> simp_all [Steps, Turns, Function.comp_def]

theorem Action.Steps.rewrite {left right leftmost forward s t}
    (h : (Action.rewrite left right).Steps leftmost forward s t) :
    ∃ before after, s = before ++ (if forward then left else right) ++ after ∧
      t = before ++ (if forward then right else left) ++ after ∧
      (leftmost → ∀ u v, before ++ left ++ after = u ++ left ++ v → before.length ≤ u.length) := by
  cases forward <;> obtain ⟨before, after, rfl, rfl, first⟩ := h <;>
    exact ⟨before, after, rfl, rfl, first⟩

theorem Action.Steps.mem_neighbours {action : Action} {leftmost forward s t}
    (h : action.Steps leftmost forward s t) : t ∈ action.neighbours leftmost forward s := by
  cases action with
  | reverse => simp [neighbours, h.reverse]
  | swap => simp [neighbours, h.swap]
  | rewrite left right =>
    obtain ⟨before, after, rfl, rfl, first⟩ := h.rewrite
    have fits : (!leftmost || absentBefore left before.length (before ++ left ++ after)) := by
      cases leftmost
      · rfl
      · exact (absentBefore_iff (by simp)).2 (first rfl)
    cases forward <;> exact replacements_complete (by simp) (by simpa using fits)

/-- The rules that `[0]` does not disable, with their numbers. -/
def Game.usable (game : Game) : List (Rule × Nat) := game.rules.zipIdx.filter (·.1.limit != some 0)

theorem Game.mem_usable {game : Game} {rule number used} (found : game.rules[number]? = some rule)
    (allows : game.Allows (number :: used)) : (rule, number) ∈ game.usable := by
  have := allows number rule 0 found
  simp_all [usable, List.mem_zipIdx_iff_getElem?]

theorem Game.Allows.tail {game : Game} {number used} (allows : game.Allows (number :: used)) :
    game.Allows used :=
  allows.of_sublist (by simp)

theorem Game.Allows.of_perm {game : Game} {used other : List Nat} (allows : game.Allows used)
    (perm : other.Perm used) : game.Allows other :=
  fun number rule limit hr hl => perm.count_eq _ ▸ allows number rule limit hr hl

/-- The level's letters, sorted and without repeats. -/
def Level.alphabet (level : Level) : List Char :=
  (Std.HashSet.ofList level.letters).toList.mergeSort

theorem Level.mem_alphabet {level : Level} {c} : c ∈ level.alphabet ↔ c ∈ level.letters := by
  simp [alphabet]

theorem Level.Steps.letters {level : Level} {rule forward s t} {number : Nat}
    (found : level.game.rules[number]? = some rule)
    (step : rule.action.Steps level.game.leftmost forward s t) (known : s ⊆ level.alphabet) :
    t ⊆ level.alphabet := by
  have named : rule.action.letters ⊆ level.alphabet := fun c mem =>
    mem_alphabet.2 (by simpa [Level.letters] using .inl ⟨rule, List.mem_of_getElem? found, mem⟩)
  generalize rule.action = action at step named
  cases action with
  | reverse => simpa [step.reverse] using known
  | swap a b =>
    simp only [step.swap, List.subset_def, List.mem_map, Action.letters, swapLetter] at *
    grind
  | rewrite left right =>
    obtain ⟨before, after, rfl, rfl, -⟩ := step.rewrite
    cases forward <;> simp_all [Action.letters]

def Level.origin (level : Level) (forward : Bool) : Pattern :=
  if forward then level.start else level.goal

/-- `level.Reaches forward used w`: steps with these rules, the latest first, lead from the origin
to `w`, and keep the limits. -/
inductive Level.Reaches (level : Level) (forward : Bool) : List Nat → Word → Prop
  | origin {w} : (level.origin forward).Matches w → w ⊆ level.alphabet → Reaches level forward [] w
  | step {used s rule number t} : Reaches level forward used s →
      level.game.rules[number]? = some rule → rule.action.Steps level.game.leftmost forward s t →
      level.game.Allows (number :: used) → Reaches level forward (number :: used) t

theorem Level.Reaches.letters {level : Level} {forward used w} (h : level.Reaches forward used w) :
    w ⊆ level.alphabet := by
  induction h with
  | origin _ known => exact known
  | step _ found step _ ih => exact Level.Steps.letters found step ih

theorem Level.Reaches.along {level : Level} {earlier s used t} (h : level.Reaches true earlier s)
    (chain : level.game.Chain s used t) (allows : level.game.Allows (used.reverse ++ earlier)) :
    level.Reaches true (used.reverse ++ earlier) t := by
  induction chain generalizing earlier with
  | nil => exact h
  | cons move _ ih =>
    obtain ⟨rule, found, turns⟩ := move
    simp only [List.reverse_cons, List.append_assoc, List.singleton_append] at allows ⊢
    exact ih (h.step found turns (allows.of_sublist (by simp))) allows

theorem Level.reaches_back {level : Level} {s used t} (chain : level.game.Chain s used t)
    (known : s ⊆ level.alphabet) (goal : level.goal.Matches t) (allows : level.game.Allows used) :
    level.Reaches false used s := by
  induction chain with
  | nil => exact .origin goal known
  | cons move _ ih =>
    obtain ⟨rule, found, turns⟩ := move
    have known := Level.Steps.letters (forward := true) found turns known
    exact (ih known goal allows.tail).step found turns allows

/-- A chain splits anywhere into steps from one end and steps from the other. -/
theorem Level.SolvedIn.meeting {level : Level} {a b} (solved : level.SolvedIn (a + b))
    (forward : Bool) :
    ∃ near far w, level.Reaches forward near w ∧ level.Reaches (!forward) far w ∧
      near.length = a ∧ far.length = b ∧ level.game.Allows (near ++ far) := by
  have fromStart {a b} (solved : level.SolvedIn (a + b)) : ∃ near far w, level.Reaches true near w ∧
      level.Reaches false far w ∧ near.length = a ∧ far.length = b ∧
      level.game.Allows (near ++ far) := by
    obtain ⟨s, used, t, start, known, goal, chain, allows, length⟩ := solved
    rw [← used.take_append_drop a] at chain allows
    obtain ⟨w, ahead, behind⟩ := chain.split
    have allows := allows.of_perm ((List.reverse_perm _).append_right _)
    have origin : level.Reaches true [] s := .origin start fun _ mem => mem_alphabet.2 (known mem)
    have near := origin.along ahead (allows.of_sublist (by simp))
    rw [List.append_nil] at near
    exact ⟨_, _, w, near, reaches_back behind near.letters goal (allows.of_sublist (by simp)),
      by simp; omega, by simp; omega, allows⟩
  cases forward with
  | true => exact fromStart solved
  | false =>
    obtain ⟨far, near, w, hfar, hnear, hb, ha, allows⟩ := fromStart (Nat.add_comm a b ▸ solved)
    exact ⟨near, far, w, hnear, hfar, ha, hb, allows.of_perm List.perm_append_comm⟩

/-- So either end reaches the other. -/
theorem Level.SolvedIn.reaches {level : Level} {n} (solved : level.SolvedIn n) (forward : Bool) :
    ∃ used w, level.Reaches forward used w ∧ (level.origin !forward).Matches w ∧
      used.length = n := by
  obtain ⟨near, far, w, hnear, hfar, length, none, -⟩ := solved.meeting (b := 0) forward
  cases hfar with
  | origin h => exact ⟨near, w, hnear, h, length⟩
  | step => simp at none

end Checker
