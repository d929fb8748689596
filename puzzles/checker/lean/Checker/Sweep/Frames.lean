import Checker.Moves
import Checker.Sweep.Phases

/-!
# From a chain with turns to rewriting in phases

A chain's reversals and swaps are its *turns*, and their sequence is its *plan*. A phase's *frame*
is what the turns after it do to a string. Seen through their frames, the phases join up into one
chain without turns, from an image of the start to the goal, each with its own image of the rules.

`match: first` is ignored, which only adds chains. Then a level has the same chains backwards, and
in a mirror. A rule with an empty side takes the next letter along, and strings get an end mark.
-/

namespace Checker.Sweep

/-- Rules with their numbers. -/
abbrev Actions := List (Nat × Action)

/-- A chain of these rules, which match anywhere. -/
inductive Steps (actions : Actions) : Word → List Nat → Word → Prop
  | nil (s) : Steps actions s [] s
  | cons {s rule action t used u} : (rule, action) ∈ actions → action.Turns false s t →
      Steps actions t used u → Steps actions s (rule :: used) u

def usable (game : Game) : Actions := game.usable.map fun (rule, number) => (number, rule.action)

theorem mem_usable {game : Game} {number rule used} (found : game.rules[number]? = some rule)
    (allows : game.Allows (number :: used)) : (number, rule.action) ∈ usable game :=
  List.mem_map_of_mem (game.mem_usable found allows)

theorem Steps.of_chain {game : Game} {s used t} (chain : game.Chain s used t)
    (allows : game.Allows used) : Steps (usable game) s used t := by
  induction chain with
  | nil => exact .nil _
  | cons move _ ih =>
    obtain ⟨rule, found, turns⟩ := move
    exact .cons (mem_usable found allows) turns.anywhere (ih allows.tail)

def undo : Action → Action
  | .rewrite left right => .rewrite right left
  | turn => turn

theorem undo_turns {action : Action} {s t} (turns : action.Turns false s t) :
    (undo action).Turns false t s := by
  cases action with
  | rewrite => exact have ⟨before, after, was, is, _⟩ := turns; ⟨before, after, is, was, by simp⟩
  | _ => simp_all [undo, Action.Turns, Function.comp_def]

def backwards (actions : Actions) : Actions := actions.map fun (rule, action) => (rule, undo action)

theorem Steps.backwards {actions s used t} (steps : Steps actions s used t) {more r}
    (rest : Steps (backwards actions) s more r) :
    Steps (backwards actions) t (used.reverseAux more) r := by
  induction steps generalizing more with
  | nil => exact rest
  | cons listed turns _ ih => exact ih (.cons (List.mem_map_of_mem listed) (undo_turns turns) rest)

/-- `letters` is the number of the end mark, and the highest. -/
def padded (letters rule : Nat) (left right : List Nat) : List Image :=
  match left.reverse, right with
  | last :: below, _ :: _ => [⟨rule, below, last, right⟩]
  | below, _ => (List.range (letters + 1)).map fun next => ⟨rule, below, next, right ++ [next]⟩

theorem exists_padded (letters rule left right) {after : List Nat}
    (known : ∀ a ∈ after, a ≤ letters) :
    ∃ image ∈ padded letters rule left right, ∃ rest, image.rule = rule ∧
      left ++ (after ++ [letters]) = image.below.reverse ++ image.last :: rest ∧
      right ++ (after ++ [letters]) = image.right ++ rest := by
  unfold padded
  split
  next split => exact ⟨_, .head _, _, rfl, by simp [List.reverse_eq_iff.mp split], rfl⟩
  next =>
    obtain ⟨next, rest, split, le⟩ :
        ∃ next rest, after ++ [letters] = next :: rest ∧ next < letters + 1 := by
      match after with
      | [] => exact ⟨_, _, rfl, by omega⟩
      | next :: _ => exact ⟨_, _, rfl, Nat.lt_succ_of_le (known next (.head _))⟩
    exact ⟨_, List.mem_map_of_mem (List.mem_range.mpr le), rest, rfl, by simp [split]⟩

structure Frame where
  mirrored : Bool
  /-- Of the level's letters, in their order. -/
  images : List Char
  deriving DecidableEq, Hashable

/-- The level as the evidence reads it. -/
structure View where
  actions : Actions
  letters : List Char
  mirrored : Bool
  has_letters : ∀ entry ∈ actions, entry.2.letters ⊆ letters

def View.make (actions : Actions) (ends : Word) (mirrored : Bool) : View :=
  ⟨actions, (actions.flatMap (·.2.letters) ++ ends).eraseDups, mirrored,
    fun _ _ _ _ => by simp; grind⟩

namespace View

variable (view : View)

def turns : Actions := view.actions.filter fun entry => !entry.2 matches .rewrite ..

def image (frame : Frame) (letter : Char) : Char :=
  if letter ∈ view.letters then frame.images.getD (view.letters.idxOf letter) letter else letter

def spell (frame : Frame) (word : Word) : List Nat :=
  let numbers := word.map fun letter => view.letters.idxOf (view.image frame letter)
  if frame.mirrored then numbers.reverse else numbers

def marked (frame : Frame) (word : Word) : List Nat :=
  view.spell frame word ++ [view.letters.length]

def imagesOf (frame : Frame) : List Image := view.actions.flatMap fun
  | (rule, .rewrite left right) =>
    padded view.letters.length rule (view.spell frame left) (view.spell frame right)
  | _ => []

/-- The frame before a turn, from that after it. -/
def across (frame : Frame) : Action → Frame
  | .swap a b =>
    { frame with images := view.letters.map fun letter => view.image frame (swapLetter a b letter) }
  | _ => { frame with mirrored := !frame.mirrored }

/-- The frame of the phase that these turns follow. -/
def frameOf : Actions → Frame
  | [] => ⟨view.mirrored, view.letters⟩
  | turn :: plan => view.across (frameOf plan) turn.2

def laterPhases : Actions → List (List Image)
  | [] => []
  | _ :: plan => view.imagesOf (view.frameOf plan) :: laterPhases plan

def phasesOf (plan : Actions) : List (List Image) :=
  view.imagesOf (view.frameOf plan) :: view.laterPhases plan

variable {view}

theorem spell_le {frame word} : ∀ a ∈ view.spell frame word, a ≤ view.letters.length := by
  unfold spell; split <;> simp [List.idxOf_le_length]

theorem spell_across {turn frame s t} (listed : turn ∈ view.turns)
    (turns : turn.2.Turns false s t) :
    view.spell (view.across frame turn.2) s = view.spell frame t := by
  obtain ⟨listed, is_turn⟩ := List.mem_filter.mp listed
  have known := view.has_letters _ listed
  obtain ⟨_, _ | _ | ⟨a, b⟩⟩ := turn <;> cases is_turn <;> cases turns
  · cases mirrored : frame.mirrored <;> simp [spell, across, image, mirrored]
  · have swapped (letter) :
        view.image (view.across frame (.swap a b)) letter =
          view.image frame (swapLetter a b letter) := by
      by_cases has : letter ∈ view.letters
      · rw [image, if_pos has]; simp [across, List.idxOf_lt_length_of_mem has]
      · have : swapLetter a b letter = letter := by
          simp [Action.letters] at known; grind [swapLetter]
        simp [image, has, this]
    simp only [spell, swapped, List.map_map]
    rfl

theorem exists_image {left right s t} (rule frame)
    (turns : (Action.rewrite left right).Turns false s t) :
    ∃ image ∈ padded view.letters.length rule (view.spell frame left) (view.spell frame right),
      ∃ before after, image.rule = rule ∧
      view.marked frame s = before ++ (image.below.reverse ++ image.last :: after) ∧
      view.marked frame t = before ++ (image.right ++ after) := by
  obtain ⟨x, y, rfl, rfl, _⟩ := turns
  obtain ⟨before, after, split⟩ : ∃ before after, ∀ side, view.spell frame (x ++ side ++ y) =
      view.spell frame before ++ (view.spell frame side ++ view.spell frame after) := by
    cases mirrored : frame.mirrored
    · exact ⟨x, y, by simp [spell, mirrored]⟩
    · exact ⟨y, x, by simp [spell, mirrored]⟩
  obtain ⟨image, has, rest, number, was, is⟩ := exists_padded _ rule (view.spell frame left)
    (view.spell frame right) (spell_le (view := view) (frame := frame) (word := after))
  refine ⟨image, has, view.spell frame before, rest, number, ?_⟩
  simp only [marked, split, ← was, ← is]
  simp

theorem exists_plan {s used goal} (steps : Steps view.actions s used goal) :
    ∃ plan rewrites, plan ⊆ view.turns ∧ used.Perm (plan.map (·.1) ++ rewrites) ∧
      Derives (view.marked (view.frameOf []) goal) (view.phasesOf plan)
        (view.marked (view.frameOf plan) s) rewrites := by
  induction steps with
  | nil => exact ⟨[], [], by simp, .refl _, .finish⟩
  | @cons s rule action t _ _ listed turns _ ih =>
    obtain ⟨plan, rewrites, known, order, derives⟩ := ih
    by_cases is_turn : (rule, action) ∈ view.turns
    · refine ⟨(rule, action) :: plan, rewrites, by simp [*], order.cons _, .turn ?_⟩
      rwa [marked.eq_1 _ _ s, frameOf.eq_2, spell_across is_turn turns]
    · obtain ⟨left, right, rfl⟩ : ∃ left right, action = .rewrite left right := by
        cases action <;> simp_all [View.turns]
      obtain ⟨image, has, before, after, rfl, was, is⟩ :=
        view.exists_image rule (view.frameOf plan) turns
      exact ⟨plan, image.rule :: rewrites, known, (order.cons _).trans List.perm_middle.symm,
        was ▸ .move (List.mem_flatMap.mpr ⟨_, listed, has⟩) (is ▸ derives)⟩

end Checker.Sweep.View
