import Std.Data.HashMap.Lemmas
import Checker.Counts
import Checker.Patterns

/-!
# The states within some moves of one end

A state is a word with use counts. It *covers* one with the same word and no lower counts: whatever
can follow the latter can follow the former. A `Side` holds states that cover all within its depth.
Each is in its frontier, or all its neighbours are covered. So covering the neighbours of the
frontier takes it one move deeper, and with an empty frontier it covers all that can be reached.
-/

namespace Checker

/-- The word is packed into a string, which takes less memory. -/
abbrev State := String × Counts

structure Store where
  table : Std.HashMap String (List Counts)
  /-- The states that were added last. -/
  frontier : List State

namespace Store

def Has (store : Store) (state : State) : Prop := state.2 ∈ store.table.getD state.1 []

def covers (store : Store) (state : State) : Bool :=
  (store.table.getD state.1 []).any (·.within state.2)

theorem covers_iff {store : Store} {state} :
    store.covers state ↔ ∃ counts, store.Has (state.1, counts) ∧ counts.within state.2 := by
  simp [covers, Has]

def add (store : Store) (state : State) : Store :=
  let held := store.table.getD state.1 []
  if held.any (·.within state.2) then store
  else ⟨store.table.insert state.1 (state.2 :: held), state :: store.frontier⟩

/-- `new` has what `old` has, and the rest is in its frontier. -/
structure Extends (old new : Store) : Prop where
  keeps : ∀ state, old.Has state → new.Has state
  frontier : ∀ state ∈ old.frontier, state ∈ new.frontier
  fresh : ∀ state, new.Has state → old.Has state ∨ state ∈ new.frontier

theorem Extends.covers {old new : Store} (h : Extends old new) {state}
    (covered : old.covers state) : new.covers state :=
  have ⟨counts, has, low⟩ := covers_iff.1 covered
  covers_iff.2 ⟨counts, h.keeps _ has, low⟩

theorem add_spec (store : Store) (state : State) :
    Extends store (store.add state) ∧ ∀ s ∈ [state], (store.add state).covers s := by
  simp only [add]
  split
  next covered => exact ⟨by constructor <;> grind, by simpa only [List.forall_mem_singleton]⟩
  · exact ⟨by constructor <;> grind [Has], by simp [covers, Counts.within_refl]⟩

theorem foldl_spec {α} {put : Store → α → Store} {states : α → List State}
    (spec : ∀ store a, Extends store (put store a) ∧ ∀ s ∈ states a, (put store a).covers s)
    (store : Store) (items : List α) :
    Extends store (items.foldl put store) ∧
      ∀ s ∈ items.flatMap states, (items.foldl put store).covers s := by
  induction items generalizing store with
  | nil => exact ⟨by constructor <;> grind, by simp⟩
  | cons a items ih =>
    obtain ⟨first, here⟩ := spec store a
    obtain ⟨rest, others⟩ := ih (put store a)
    refine ⟨by cases first; cases rest; constructor <;> grind, ?_⟩
    simp only [List.flatMap_cons, List.forall_mem_append]
    exact ⟨fun s mem => rest.covers (here s mem), others⟩

def addAll (store : Store) (states : List State) : Store := states.foldl add store

theorem addAll_spec (store : Store) (states : List State) :
    Extends store (store.addAll states) ∧ ∀ s ∈ states, (store.addAll states).covers s := by
  simpa only [List.flatMap_singleton', addAll] using foldl_spec add_spec store states

end Store

/-- What a search is about. The usable rules are listed once. -/
structure Search where
  level : Level
  tracked : Tracked level.game
  rules : List (Rule × Nat) := level.game.usable
  usable : rules = level.game.usable := by rfl

namespace Search

variable (search : Search)

def next (forward : Bool) (state : State) : List State :=
  let word := state.1.toList
  search.rules.flatMap fun (rule, number) =>
    let counts := search.tracked.after number state.2
    if search.tracked.fit counts then
      (rule.action.neighbours search.level.game.leftmost forward word).map (.ofList ·, counts)
    else []

/-- The true state after these uses. -/
def state (used : List Nat) (w : Word) : State := (.ofList w, search.tracked.tally used)

structure Side (forward : Bool) extends Store where
  depth : Nat
  complete : ∀ used w, search.level.Reaches forward used w → used.length ≤ depth →
    toStore.covers (search.state used w)
  settled : ∀ state, toStore.Has state →
    state ∈ frontier ∨ ∀ s ∈ search.next forward state, toStore.covers s

/-- A test of whether a state of the other side might lie on a chain, within `depth` moves of this
end. -/
structure Target (forward : Bool) where
  depth : Nat
  meets : State → Bool
  complete : ∀ near far w (counts : Counts), search.level.Reaches forward far w →
    far.length ≤ depth → search.level.game.Allows (near ++ far) →
    counts.within (search.tracked.tally near) → meets (.ofList w, counts)

/-- An end by itself need not be listed, so it may have infinitely many strings. -/
def origin (forward : Bool) : search.Target forward :=
  match origin : search.level.origin forward with
  | .word w =>
    let packed := String.ofList w
    ⟨0, (·.1 == packed), fun _ _ _ _ reaches short _ _ => by
      cases reaches <;> simp_all [Pattern.Matches, packed]⟩
  | _ =>
    ⟨0, ((search.level.origin forward).Matches ·.1.toList), fun _ _ _ _ reaches short _ _ => by
      cases reaches <;> simp_all⟩

variable {search} {forward : Bool}

namespace Side

/-- What lies one move beyond a side is covered by it, or by a neighbour of its frontier. -/
theorem beyond (side : search.Side forward) {used w} (reaches : search.level.Reaches forward used w)
    (inner : ∀ earlier s, search.level.Reaches forward earlier s → earlier.length < used.length →
      side.covers (search.state earlier s)) :
    side.covers (search.state used w) ∨
      ∃ counts : Counts, counts.within (search.tracked.tally used) ∧
        (.ofList w, counts) ∈ side.frontier.flatMap (search.next forward) := by
  cases reaches with
  | origin h known => exact .inl (side.complete _ _ (.origin h known) (by simp))
  | @step used s rule number _ reaches found step allows =>
    obtain ⟨counts, has, low⟩ := Store.covers_iff.1 (inner _ _ reaches (by simp))
    have low := Tracked.after_within number low
    have mem : (.ofList w, search.tracked.after number counts) ∈
        search.next forward (.ofList s, counts) :=
      List.mem_flatMap.2 ⟨_, search.usable ▸ Game.mem_usable found allows, by
        simpa [Tracked.fit_of_allows allows low] using ⟨w, step.mem_neighbours, rfl⟩⟩
    obtain frontier | covered := side.settled _ has
    · exact .inr ⟨_, low, List.mem_flatMap.2 ⟨_, frontier, mem⟩⟩
    · obtain ⟨least, has, lower⟩ := Store.covers_iff.1 (covered _ mem)
      exact .inl (Store.covers_iff.2 ⟨least, has, Counts.within_trans lower low⟩)

theorem covers_all (side : search.Side forward) (empty : side.frontier = []) {used w}
    (reaches : search.level.Reaches forward used w) : side.covers (search.state used w) := by
  simpa [empty] using side.beyond reaches fun _ _ inner _ => side.covers_all empty inner
termination_by used.length

/-- The side of depth 0, from states that must cover every string of its end. -/
def first (search : Search) (forward : Bool) (listed : Option (List State) := none) :
    Checked (search.Side forward) := do
  let ⟨words, complete⟩ ← (search.level.origin forward).members search.level.alphabet
  let states := listed.getD (words.map (search.state []))
  let store := Store.addAll ⟨{}, []⟩ states
  let ⟨covered⟩ ← require (∀ w ∈ words, store.covers (search.state [] w))
    "the states do not begin with their end"
  return {
    toStore := store, depth := 0
    complete := fun _ w reaches short => by
      cases reaches with
      | origin h known => exact covered w (complete w h known)
      | step => simp at short
    settled := fun state has => .inl <| by
      simpa [Store.Has] using (Store.addAll_spec _ states).1.fresh state has }

/-- Go one move deeper, by any states that cover the neighbours of the frontier. -/
@[inline]
def deeper (side : search.Side forward) (store : Store)
    (extends' : Store.Extends ⟨side.table, []⟩ store)
    (covered : ∀ s ∈ side.frontier.flatMap (search.next forward), store.covers s) :
    search.Side forward where
  toStore := store
  depth := side.depth + 1
  complete used w reaches short := by
    obtain old | ⟨counts, low, mem⟩ :=
      side.beyond reaches fun _ _ h _ => side.complete _ _ h (by omega)
    · exact extends'.covers old
    · obtain ⟨least, has, lower⟩ := Store.covers_iff.1 (covered _ mem)
      exact Store.covers_iff.2 ⟨least, has, Counts.within_trans lower low⟩
  settled state has := by
    obtain old | fresh := extends'.fresh state has
    · refine .inr fun s mem => ?_
      obtain frontier | done := side.settled state old
      · exact covered s (List.mem_flatMap.2 ⟨_, frontier, mem⟩)
      · exact extends'.covers (done s mem)
    · exact .inl fresh

def grow : search.Side forward → search.Side forward
  | ⟨⟨table, frontier⟩, depth, complete, settled⟩ =>
    have spec := Store.foldl_spec (fun store s => store.addAll_spec (search.next forward s))
      ⟨table, []⟩ frontier
    deeper ⟨⟨table, frontier⟩, depth, complete, settled⟩ _ spec.1 spec.2

def growBy (side : search.Side forward) (layer : List State) : Checked (search.Side forward) := do
  let store := Store.addAll ⟨side.table, []⟩ layer
  let ⟨covered⟩ ← require (∀ state ∈ side.frontier, ∀ s ∈ search.next forward state, store.covers s)
    "the states lack a neighbour of one of them"
  return side.deeper store (Store.addAll_spec _ layer).1 (List.forall_mem_flatMap.2 covered)

def target (side : search.Side forward) : search.Target forward where
  depth := side.depth
  meets state := (side.table.getD state.1 []).any (search.tracked.fitTogether state.2)
  complete _ _ _ _ reaches short allows low :=
    have ⟨counts, has, lowFar⟩ := Store.covers_iff.1 (side.complete _ _ reaches short)
    List.any_eq_true.2 ⟨counts, has, Tracked.fitTogether_of_allows allows low lowFar⟩

/-- A side keeps clear of the target, and so does one more layer if `further`. That layer is the
largest, and need not be stored. A short chain would split at a meeting. -/
def avoids (side : search.Side forward) (target : search.Target !forward) (further : Bool) :
    Checked { bound // search.level.Needs bound } := do
  let ⟨held⟩ ← require (side.table.all fun w all => all.all fun c => !target.meets (w, c))
    "the two sides meet"
  let ⟨last⟩ ← require (further → ∀ state ∈ side.frontier, ∀ s ∈ search.next forward state,
    !target.meets s) "the two sides meet"
  have impossible {a b} (solved : search.level.SolvedIn (a + b)) (short : b ≤ target.depth)
      (within : side.frontier = [] ∨ a ≤ side.depth + further.toNat) : False := by
    obtain ⟨near, far, w, hnear, hfar, rfl, rfl, allows⟩ := solved.meeting forward
    have meets := fun counts => target.complete near far w counts hfar short allows
    have uncovered : ¬ side.covers (search.state near w) := fun covered => by
      obtain ⟨counts, has, low⟩ := Store.covers_iff.1 covered
      simp only [Std.HashMap.all_eq_true_iff_forall_mem_getElem] at held
      by_cases mem : String.ofList w ∈ side.table
      · rw [Store.Has, state, ← Std.HashMap.getElem_eq_getD (h' := mem)] at has
        simpa [meets counts low] using List.all_eq_true.1 (held _ mem) counts has
      · simp [Store.Has, state, Std.HashMap.getD_eq_fallback mem] at has
    obtain empty | within := within
    · exact uncovered (side.covers_all empty hnear)
    cases further with
    | false => exact uncovered (side.complete _ _ hnear within)
    | true =>
      have := side.beyond hnear fun _ _ h _ => side.complete _ _ h (by simp at within; omega)
      grind
  if empty : side.frontier.isEmpty then
    return ⟨none, fun _ solved =>
      (impossible (b := 0) solved (by simp) (.inl (by simpa using empty))).elim⟩
  else return ⟨some (side.depth + further.toNat + target.depth + 1), fun n solved =>
    Bound.admits_some.2 <| Nat.lt_of_not_le fun short =>
      impossible (a := n - target.depth) (b := n - (n - target.depth))
        (by rwa [Nat.add_sub_cancel' (by omega)]) (by omega) (.inr (by omega))⟩

end Side
end Search
end Checker
