import Std.Data.HashMap.Basic
import Checker.Counts
import Checker.Patterns

/-!
# Evidence from regular sets: `automaton` and `regular-layers`

A deterministic automaton reads a word from state 0. The state where it stops lists use counts. It
*holds* a word with some counts if one of those lists is no higher.

To see that one automaton holds whatever a move makes of what another holds, both read side by side:
any prefix, then the rule's two sides, then any suffix. That gives finitely many pairs of states.
-/

namespace Checker

structure Automaton where
  step : Nat → Char → Nat
  uses : Nat → List Counts

namespace Automaton

variable {level : Level} (tracked : Tracked level.game)

def read (automaton : Automaton) (w : Word) (state := 0) : Nat := w.foldl automaton.step state

def allows (automaton : Automaton) (state : Nat) (counts : Counts) : Bool :=
  (automaton.uses state).any (·.within counts)

theorem allows_mono {automaton : Automaton} {state low high} (h : automaton.allows state low)
    (within : low.within high) : automaton.allows state high :=
  have ⟨counts, mem, lower⟩ := List.any_eq_true.1 h
  List.any_eq_true.2 ⟨counts, mem, Counts.within_trans lower within⟩

def Holds (automaton : Automaton) (used : List Nat) (w : Word) : Prop :=
  automaton.allows (automaton.read w) (tracked.tally used)

theorem foldl_pair {α β} (f : α → Char → α) (g : β → Char → β) (w : Word) (pair : α × β) :
    w.foldl (fun (a, b) c => (f a c, g b c)) pair = (w.foldl f pair.1, w.foldl g pair.2) := by
  induction w generalizing pair <;> simp_all

/-- Where the seeds lead, if `one` reads any word and `other` reads it renamed. -/
def sideBySide (letters : List Char) (one other : Automaton) (seeds : List (Nat × Nat))
    (rename : Char → Char := id) :
    Checked { pairs : List (Nat × Nat) // ∀ seed ∈ seeds, ∀ w, w ⊆ letters →
      (one.read w seed.1, other.read (w.map rename) seed.2) ∈ pairs } := do
  let ⟨pairs, complete⟩ ←
    overWords letters (fun (a, b) c => (one.step a c, other.step b (rename c))) seeds
  return ⟨pairs, fun seed mem w known => by
    have := complete seed mem w known
    rwa [foldl_pair one.step (fun b c => other.step b (rename c)),
      ← List.foldl_map (f := rename)] at this⟩

/-- The longest end of a word that could grow into `left`. -/
def trim (left : Word) : Word → Word
  | [] => []
  | all@(_ :: rest) => if all.isPrefixOf left then all else trim left rest

theorem trim_suffix (left w : Word) : trim left w <:+ w := by
  induction w <;> grind [trim, List.suffix_cons]

/-- Follows that end of a prefix. `none` says that `left` has occurred in it. -/
def watch (left : Word) (tail : Option Word) (c : Char) : Option Word :=
  (tail.map fun tail => trim left (tail ++ [c])).filter (· != left)

/-- If `left` occurs first after `before`, the watch is still on there, and sees no earlier one. -/
theorem watch_first {left before after : Word}
    (first : ∀ u v, before ++ left ++ after = u ++ left ++ v → before.length ≤ u.length) :
    (before.foldl (watch left) (some [])).any fun tail =>
      absentBefore left tail.length (tail ++ left) := by
  have on (rest) : ∀ read tail, read ++ rest = before → tail <:+ read →
      ∃ last, rest.foldl (watch left) (some tail) = some last ∧ last <:+ before := by
    induction rest with
    | nil => exact fun read tail eq suffix => ⟨tail, rfl, by simpa [← eq]⟩
    | cons c rest ih =>
      intro read tail eq ⟨u, suffix⟩
      have longer : trim left (tail ++ [c]) <:+ read ++ [c] :=
        (trim_suffix ..).trans ⟨u, by simp [← suffix]⟩
      have other : trim left (tail ++ [c]) ≠ left := fun same => by
        obtain ⟨v, hv⟩ := same ▸ longer
        have early := first v (rest ++ left ++ after) (by simp [hv, ← eq])
        have atOnce := first [] (before ++ after)
        have := congrArg List.length hv
        cases left <;> simp [← eq] at * <;> omega
      simpa [watch, Option.filter, other] using ih (read ++ [c]) _ (by simpa) longer
  obtain ⟨tail, eq, u, rfl⟩ := on before [] [] rfl (by simp)
  rw [eq, Option.any_some, absentBefore_iff (by simp)]
  intro v w occurs
  simpa using first (u ++ v) (w ++ after) (by simpa using congrArg (u ++ · ++ after) occurs)

/-- The states of the prefixes after which `left` may be rewritten. -/
def prefixes (letters : List Char) (one other : Automaton) (left : Word) :
    (leftmost : Bool) → Checked { pairs : List (Nat × Nat) // ∀ before after, before ⊆ letters →
      (leftmost → ∀ u v, before ++ left ++ after = u ++ left ++ v → before.length ≤ u.length) →
      (one.read before, other.read before) ∈ pairs }
  | false => do
    let ⟨pairs, complete⟩ ← sideBySide letters one other [(0, 0)]
    return ⟨pairs, fun before _ known _ => by simpa using complete (0, 0) (by simp) before known⟩
  | true => do
    let both := fun ((a, b) : Nat × Nat) c => (one.step a c, other.step b c)
    let ⟨all, complete⟩ ←
      overWords letters (fun (pair, tail) c => (both pair c, watch left tail c)) [((0, 0), some [])]
    let clear := all.filter (·.2.any fun tail => absentBefore left tail.length (tail ++ left))
    return ⟨clear.map (·.1), fun before _ known first => by
      have mem := complete _ (List.mem_singleton_self _) before known
      rw [foldl_pair both, foldl_pair one.step] at mem
      exact List.mem_map.2 ⟨_, List.mem_filter.2 ⟨mem, watch_first (first rfl)⟩, rfl⟩⟩

/-- For a word, what `one` lists, and where `other` stops on its image. -/
abbrev Outcomes := List (List Counts × Nat)

/-- Walk a word back from where `one` stops to state 0, while `other` reads what is passed. -/
def reversals (letters : List Char) (one other : Automaton) :
    Checked { all : Outcomes // ∀ w, w ⊆ letters → one.uses (one.read w) ≠ [] →
      (one.uses (one.read w), other.read w.reverse) ∈ all } := do
  let ⟨states, reachable⟩ ← overWords letters one.step [0]
  let edges := (states.flatMap fun q => letters.map (q, ·)).groupByKey fun (q, c) => one.step q c
  let ⟨sources⟩ ← require (∀ q ∈ states, ∀ c ∈ letters, (q, c) ∈ edges.getD (one.step q c) [])
    "a search left something out"
  let seeds := (states.filter (one.uses · != [])).map fun q => (one.uses q, q, 0)
  let found ← closure seeds fun (uses, back, ahead) =>
    (edges.getD back []).map fun (q, c) => (uses, q, other.step ahead c)
  let all := (found.all.filter (·.2.1 == 0)).map fun (uses, _, ahead) => (uses, ahead)
  return ⟨all, fun w known lists => by
    have walk (v) : ∀ u, u ++ v = w →
        (one.uses (one.read w), one.read u, other.read v.reverse) ∈ found.all := by
      induction v with
      | nil =>
        intro u eq
        obtain rfl : u = w := by simpa using eq
        exact found.has_seeds _ (List.mem_map.2
          ⟨_, List.mem_filter.2 ⟨reachable 0 (by simp) u known, by simpa⟩, rfl⟩)
      | cons c v ih =>
        intro u eq
        simp only [← eq, List.append_subset, List.cons_subset] at known
        have edge := sources _ (reachable 0 (by simp) u known.1) c known.2.1
        refine found.closed _ (ih (u ++ [c]) (by simpa)) _
          (List.mem_map.2 ⟨(one.read u, c), ?_, ?_⟩)
        · simpa [read] using edge
        · simp [read]
    exact List.mem_map.2 ⟨_, List.mem_filter.2 ⟨walk w [] rfl, rfl⟩, rfl⟩⟩

def outcomes (letters : List Char) (one other : Automaton) (leftmost forward : Bool) :
    (action : Action) → Checked { all : Outcomes // ∀ s t, action.Steps leftmost forward s t →
      s ⊆ letters → one.uses (one.read s) ≠ [] → (one.uses (one.read s), other.read t) ∈ all }
  | .reverse => do
    let ⟨all, complete⟩ ← reversals letters one other
    return ⟨all, fun s _ step => step.reverse ▸ complete s⟩
  | .swap a b => do
    let ⟨pairs, complete⟩ ← sideBySide letters one other [(0, 0)] (swapLetter a b)
    return ⟨pairs.map fun (p, q) => (one.uses p, q), fun s _ step known _ =>
      List.mem_map.2 ⟨_, complete (0, 0) (by simp) s known, by simp [step.swap]⟩⟩
  | .rewrite left right => do
    let ⟨starts, prefixed⟩ ← prefixes letters one other left leftmost
    let ⟨pairs, complete⟩ ← sideBySide letters one other <| starts.map fun (p, q) =>
      (one.read (if forward then left else right) p, other.read (if forward then right else left) q)
    return ⟨pairs.map fun (p, q) => (one.uses p, q), fun s _ step known _ => by
      obtain ⟨before, after, rfl, rfl, first⟩ := step.rewrite
      simp only [List.append_subset] at known
      have := complete _ (List.mem_map_of_mem (prefixed before after known.1.1 first)) after known.2
      exact List.mem_map.2 ⟨_, this, by simp [read]⟩⟩

/-- Whatever one step makes of what `one` holds, `other` holds. -/
def Leads (forward : Bool) (one other : Automaton) : Prop :=
  ∀ used s rule number t, one.Holds tracked used s → s ⊆ level.alphabet →
    level.game.rules[number]? = some rule → rule.action.Steps level.game.leftmost forward s t →
    level.game.Allows (number :: used) → other.Holds tracked (number :: used) t

def checkMoves (forward : Bool) (one other : Automaton) :
    Checked (PLift (Leads tracked forward one other)) := do
  let letters := level.alphabet
  let ⟨each⟩ ← forEach level.game.usable (fact := fun (rule, number) => ∀ used s t,
      one.Holds tracked used s → s ⊆ letters → rule.action.Steps level.game.leftmost forward s t →
      level.game.Allows (number :: used) → other.Holds tracked (number :: used) t)
    fun (rule, number) => do
      let ⟨all, complete⟩ ← outcomes letters one other level.game.leftmost forward rule.action
      let ⟨test⟩ ← require (∀ outcome ∈ all, ∀ counts ∈ outcome.1,
        tracked.fit (tracked.after number counts) →
          other.allows outcome.2 (tracked.after number counts))
        s!"rule {number} leads out of the automaton"
      return ⟨fun used s t holds known step allows => by
        obtain ⟨counts, mem, low⟩ := List.any_eq_true.1 holds
        have low := Tracked.after_within number low
        have outcome := complete s t step known (List.ne_nil_of_mem mem)
        exact allows_mono (test _ outcome counts mem (Tracked.fit_of_allows allows low)) low⟩
  return ⟨fun used s _ _ t holds known found step allows =>
    each _ (Game.mem_usable found allows) used s t holds known step allows⟩

/-- It holds all that up to so many steps reach. -/
def Covers (automaton : Automaton) (forward : Bool) (depth : Nat) : Prop :=
  ∀ used w, level.Reaches forward used w → used.length ≤ depth → automaton.Holds tracked used w

def checkOrigins (automaton : Automaton) (forward : Bool) :
    Checked (PLift (automaton.Covers tracked forward 0)) := do
  let ⟨states, complete⟩ ← (level.origin forward).fold level.alphabet automaton.step 0
  let ⟨test⟩ ← require (∀ q ∈ states, automaton.allows q (tracked.tally []))
    "the automaton rejects its origin"
  return ⟨fun _ w reaches short => by
    cases reaches with
    | origin h known => exact test _ (complete w h known)
    | step => simp at short⟩

def readTracked (level : Level) (evidence : Json) : Checked (Tracked level.game) := do
  ensure ((← evidence.get "letters" Json.toWord) == level.alphabet)
    "the automaton reads other letters"
  Tracked.of level.game (← evidence.get "tracked" (Json.toList (Json.toList Json.toNat)))

def ofJson (json : Json) : Checked Automaton := do
  let rows := (← json.get "next" (Json.toList (Json.toList Json.toNat))).toArray.map List.toArray
  let uses := (← json.get "uses" (Json.toList (Json.toList tracked.readCounts))).toArray
  let columns := Std.HashMap.ofList level.alphabet.zipIdx
  ensure (0 < rows.size && uses.size == rows.size &&
    rows.all fun row => row.size == columns.size && row.all (· < rows.size))
    "the automaton's tables do not fit together"
  return ⟨fun q c => (rows.getD q #[]).getD (columns.getD c 0) 0, (uses.getD · [])⟩

/-- It holds one end, and stays true over every step. So it holds all that can be reached, yet no
string of the other end. -/
def check : Kind := fun level evidence => do
  let forward ← evidence.get "direction" Json.toDirection
  let tracked ← readTracked level evidence
  let automaton ← ofJson tracked evidence
  let ⟨origins⟩ ← checkOrigins tracked automaton forward
  let ⟨states, complete⟩ ← (level.origin !forward).fold level.alphabet automaton.step 0
  let ⟨apart⟩ ← require (∀ q ∈ states, automaton.uses q = [])
    "the automaton accepts both the start and the goal"
  let ⟨leads⟩ ← checkMoves tracked forward automaton automaton
  have all {used w} (reaches : level.Reaches forward used w) : automaton.Holds tracked used w := by
    induction reaches with
    | origin h known => exact origins _ _ (.origin h known) (by simp)
    | step before found step allows ih => exact leads _ _ _ _ _ ih before.letters found step allows
  return ⟨none, fun _ solved => by
    obtain ⟨used, w, reaches, target, -⟩ := solved.reaches forward
    simpa [Holds, allows, read, apart _ (complete w target reaches.letters)] using all reaches⟩

structure Layer (forward : Bool) where
  automaton : Automaton
  depth : Nat
  covers : automaton.Covers tracked forward depth

/-- The next layer holds this one, and all that one step makes of it. -/
def Layer.next {forward} (inner : Layer tracked forward) (outer : Automaton) :
    Checked (Layer tracked forward) := do
  let ⟨pairs, complete⟩ ← sideBySide level.alphabet inner.automaton outer [(0, 0)]
  let ⟨keeps⟩ ← require (∀ pair ∈ pairs, ∀ counts ∈ inner.automaton.uses pair.1,
    outer.allows pair.2 counts) "a layer lacks a string of the one before"
  let ⟨leads⟩ ← checkMoves tracked forward inner.automaton outer
  return ⟨outer, inner.depth + 1, fun _ w reaches short => by
    cases reaches with
    | origin h known =>
      obtain ⟨counts, mem, low⟩ := List.any_eq_true.1 (inner.covers _ _ (.origin h known) (by simp))
      have := keeps _ (complete (0, 0) (by simp) w known) counts mem
      exact allows_mono (by simpa using this) low
    | step before found step allows =>
      exact leads _ _ _ _ _ (inner.covers _ _ before (by simpa using short)) before.letters found
        step allows⟩

def readLayers (forward : Bool) (json : Json) : Checked (Layer tracked forward) := do
  let first :: layers ← json.toList (ofJson tracked) | reject "a side has no layers"
  layers.foldlM (Layer.next tracked) ⟨first, 0, (← checkOrigins tracked first forward).down⟩

/-- A short chain would pass through a word that both outermost layers hold. -/
def checkLayers : Kind := fun level evidence => do
  let tracked ← readTracked level evidence
  let ahead ← evidence.get "ahead" (readLayers tracked true)
  let behind ← evidence.get "behind" (readLayers tracked false)
  let ⟨pairs, complete⟩ ← sideBySide level.alphabet ahead.automaton behind.automaton [(0, 0)]
  let ⟨apart⟩ ← require (∀ pair ∈ pairs, ∀ a ∈ ahead.automaton.uses pair.1,
    ∀ b ∈ behind.automaton.uses pair.2, ¬ tracked.fitTogether a b) "the two sides meet"
  return ⟨some (ahead.depth + behind.depth + 1), fun n solved =>
    Bound.admits_some.2 <| Nat.lt_of_not_le fun short => by
      rw [← Nat.sub_add_cancel (Nat.sub_le n ahead.depth)] at solved
      obtain ⟨near, far, w, hnear, hfar, _, _, allows⟩ := solved.meeting true
      obtain ⟨a, memA, lowA⟩ := List.any_eq_true.1 (ahead.covers _ _ hnear (by omega))
      obtain ⟨b, memB, lowB⟩ := List.any_eq_true.1 (behind.covers _ _ hfar (by omega))
      exact apart _ (complete (0, 0) (by simp) w hnear.letters) a memA b (by simpa using memB)
        (Tracked.fitTogether_of_allows allows lowA lowB)⟩

end Automaton
end Checker
