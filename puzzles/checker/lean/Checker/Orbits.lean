import Checker.Moves
import Checker.Closure

/-!
# A level without its reversals and swaps

Rewriting and then reversing is the same as reversing and then using the mirrored rule, and likewise
for a swap. So all such *turns* can be moved to the front of a chain. What is left leads from an
image of the start to the goal by images of the rules, each rule used as often as before.

Writing one letter for all those that swaps connect (`"merged"`) also turns chains into chains, and
leaves the swaps nothing to do. Both views let a rule match anywhere, which only adds chains.
-/

namespace Checker

structure Rewrite where
  number : Nat
  left : Word
  right : Word
  deriving DecidableEq, Hashable

/-- `Derives rewrites s used t`: a chain of plain rewrites. -/
inductive Derives (rewrites : List Rewrite) : Word → List Nat → Word → Prop
  | nil (s) : Derives rewrites s [] s
  | cons {rewrite before after used t} : rewrite ∈ rewrites →
      Derives rewrites (before ++ rewrite.right ++ after) used t →
      Derives rewrites (before ++ rewrite.left ++ after) (rewrite.number :: used) t

structure Orbits (game : Game) (start goal : Word) where
  rewrites : List Rewrite
  starts : List Word
  target : Word
  letters : List Char
  derives : ∀ used, game.Chain start used goal → game.Allows used →
    ∃ s ∈ starts, ∃ rewritten, Derives rewrites s rewritten target ∧ rewritten.Sublist used

namespace Orbits

def turn (w : Word) : Action → Word
  | .rewrite .. => w
  | .reverse => w.reverse
  | .swap a b => w.map (swapLetter a b)

theorem turn_around (turns : List Action) (before after : Word) : ∃ before' after', ∀ middle,
    turns.foldl turn (before ++ middle ++ after) =
      before' ++ turns.foldl turn middle ++ after' := by
  induction turns generalizing before after with
  | nil => exact ⟨_, _, fun _ => rfl⟩
  | cons action turns ih =>
    cases action with
    | rewrite => exact ih before after
    | reverse =>
      obtain ⟨u, v, h⟩ := ih after.reverse before.reverse
      exact ⟨u, v, fun middle => by simpa [turn] using h middle.reverse⟩
    | swap a b =>
      obtain ⟨u, v, h⟩ := ih (before.map (swapLetter a b)) (after.map (swapLetter a b))
      exact ⟨u, v, fun middle => by simpa [turn] using h (middle.map (swapLetter a b))⟩

/-- Every image of the seeds, in the order that numbers them. -/
def images (turns : List Action) (seeds : List Rewrite) :
    Checked { all : List Rewrite // ∀ seed ∈ seeds, ∀ made ⊆ turns,
      ⟨seed.number, made.foldl turn seed.left, made.foldl turn seed.right⟩ ∈ all } := do
  let found ← closure seeds fun r => turns.map fun t => ⟨r.number, turn r.left t, turn r.right t⟩
  let order (a b : Rewrite) :=
    (compare a.number b.number).then (compare a.left b.left) |>.then (compare a.right b.right)
  return ⟨found.all.mergeSort (order · · |>.isLE), fun seed mem made sub => by
    have held := found.has_seeds seed mem
    rw [List.mem_mergeSort]
    clear mem
    induction made generalizing seed with
    | nil => exact held
    | cons t made ih =>
      rw [List.cons_subset] at sub
      exact ih _ sub.2 (found.closed _ held _ (List.mem_map_of_mem sub.1))⟩

def sides (game : Game) (name : Char → Char) : List Rewrite :=
  game.usable.filterMap fun
    | (⟨.rewrite left right, _⟩, number) => some ⟨number, left.map name, right.map name⟩
    | _ => none

/-- Under the new names, a turn does nothing, or is one of `turns` and does what it did. -/
def Absorbs (turns : List Action) (name : Char → Char) : Action → Prop
  | .rewrite .. => True
  | .reverse => .reverse ∈ turns
  | .swap a b => name a = name b ∨ .swap a b ∈ turns ∧ name = id

theorem turns_first {game : Game} {turns name rewrites s used t}
    (absorbs : ∀ rule ∈ game.usable, Absorbs turns name rule.1.action)
    (complete : ∀ seed ∈ sides game name, ∀ made ⊆ turns,
      ⟨seed.number, made.foldl turn seed.left, made.foldl turn seed.right⟩ ∈ rewrites)
    (chain : game.Chain s used t) (allows : game.Allows used) :
    ∃ made ⊆ turns, ∃ rewritten,
      Derives rewrites (made.foldl turn (s.map name)) rewritten (t.map name) ∧
      rewritten.Sublist used := by
  induction chain with
  | nil s => exact ⟨[], by simp, [], .nil _, by simp⟩
  | @cons s number _ _ _ move _ ih =>
    obtain ⟨made, sub, rewritten, derives, fewer⟩ := ih allows.tail
    obtain ⟨⟨action, limit⟩, found, step⟩ := move
    have usable := Game.mem_usable found allows
    have absorbed := absorbs _ usable
    cases action with
    | rewrite left right =>
      obtain ⟨before, after, rfl, rfl, -⟩ := step
      obtain ⟨u, v, around⟩ := turn_around made (before.map name) (after.map name)
      refine ⟨made, sub, number :: rewritten, ?_, fewer.cons_cons _⟩
      simp only [List.map_append, around] at derives ⊢
      exact .cons (complete _ (List.mem_filterMap.2 ⟨_, usable, rfl⟩) made sub) derives
    | reverse =>
      cases step
      exact ⟨.reverse :: made, List.cons_subset.2 ⟨absorbed, sub⟩, _, by simpa [turn] using derives,
        fewer.cons _⟩
    | swap a b =>
      cases step
      obtain same | ⟨mem, rfl⟩ := absorbed
      · have : name ∘ swapLetter a b = name := by
          funext c; simp only [Function.comp, swapLetter]; grind
        exact ⟨made, sub, _, by simpa [this] using derives, fewer.cons _⟩
      · exact ⟨.swap a b :: made, List.cons_subset.2 ⟨mem, sub⟩, _, by simpa [turn] using derives,
          fewer.cons _⟩

/-- The turns that are left, and the new name of each letter. -/
def view (game : Game) (letters : List Char) : (merged : Bool) →
    Checked { view : List Action × (Char → Char) //
      ∀ rule ∈ game.usable, Absorbs view.1 view.2 rule.1.action }
  | false =>
    pure ⟨((game.usable.map (·.1.action)).filter (!· matches .rewrite ..), id), fun rule mem => by
      unfold Absorbs
      split <;> grind⟩
  | true => do
    let actions := game.usable.map (·.1.action)
    let names ← letters.mapM fun letter => do
      let connected ← closure [letter] fun c => actions.flatMap (turn [c])
      return (letter, connected.all.mergeSort.headD letter)
    let name (c) := (names.lookup c).getD c
    let ⟨same⟩ ← require (∀ action ∈ actions, (turn action.letters action).map name =
      action.letters.map name) "a search left something out"
    return ⟨(actions.filter (· == .reverse), name), fun rule mem => by
      have mem : rule.1.action ∈ actions := List.mem_map_of_mem mem
      generalize rule.1.action = action at mem
      have := same _ mem
      cases action with
      | rewrite => trivial
      | reverse => simpa [Absorbs]
      | swap a b =>
        exact .inl (by simpa [turn, Action.letters, swapLetter] using (List.cons.inj this).1.symm)⟩

def of (game : Game) (start goal : Word) (evidence : Json) : Checked (Orbits game start goal) := do
  let letters := Level.alphabet ⟨game, .word start, .word goal⟩
  let ⟨(turns, name), absorbs⟩ ← view game letters (← evidence.get "merged" Json.toBool)
  let ⟨rewrites, complete⟩ ← images turns (sides game name)
  let ⟨starts, all⟩ ← images turns [⟨0, start.map name, []⟩]
  return {
    rewrites, starts := starts.map (·.left), target := goal.map name
    letters := (letters.map name).eraseDups.mergeSort
    derives := fun _ chain allows =>
      have ⟨made, sub, rest⟩ := turns_first absorbs complete chain allows
      ⟨_, List.mem_map_of_mem (all _ (List.mem_singleton_self _) made sub), rest⟩ }

end Orbits
end Checker
