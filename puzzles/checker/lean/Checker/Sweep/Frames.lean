import Checker.Sweep.Phases
import Checker.Sweep.Steps

/-!
# From a chain with turns to rewriting in phases

Turns cut a chain into phases, and a phase's *frame* is what the turns after it do to a string. Seen
through their frames, the phases join up into one chain without turns, from an image of the start to
the goal, each with its own image of the rules.

`match: first` is ignored, which only adds chains. Then the last frame may as well be a mirror. A
rule with an empty side takes the next letter along, and strings get an end mark.
-/

namespace Checker.Sweep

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

def turns : Actions := planOf view.actions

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

theorem marked_le {frame word} : ∀ a ∈ view.marked frame word, a ≤ view.letters.length :=
  List.forall_mem_append.mpr ⟨spell_le, by simp⟩

theorem image_map {mirrored f letter} :
    view.image ⟨mirrored, view.letters.map f⟩ letter =
      if letter ∈ view.letters then f letter else letter := by
  by_cases has : letter ∈ view.letters <;> simp [image, has, List.idxOf_lt_length_of_mem]

theorem image_across {rule a b} (listed : (rule, .swap a b) ∈ view.turns) (frame letter) :
    view.image (view.across frame (.swap a b)) letter =
      view.image frame (swapLetter a b letter) := by
  have known := view.has_letters _ (List.mem_filter.mp listed).1
  simp [Action.letters] at known
  rw [across, image_map]
  grind [swapLetter, image]

theorem spell_across {turn frame s t} (listed : turn ∈ view.turns) (turns :
    turn.2.Turns false s t) :
    view.spell (view.across frame turn.2) s = view.spell frame t := by
  obtain ⟨_, _ | _ | _⟩ := turn <;> cases (List.mem_filter.mp listed).2 <;> cases turns
  · cases mirrored : frame.mirrored <;> simp [spell, across, image, mirrored]
  · simp only [spell, image_across listed, List.map_map]
    rfl

theorem images_frameOf (plan) :
    view.letters.map (view.image (view.frameOf plan)) = (view.frameOf plan).images := by
  have mapped (mirrored f) : view.letters.map (view.image ⟨mirrored, view.letters.map f⟩) =
      view.letters.map f := List.map_congr_left fun _ has => by rw [image_map, if_pos has]
  induction plan with
  | nil => simpa [frameOf] using mapped view.mirrored id
  | cons turn plan ih =>
    obtain ⟨_, _ | _ | _⟩ := turn
    · exact ih
    · exact ih
    · exact mapped ..

/-- Turns undo themselves. -/
theorem across_frameOf {turn} (listed : turn ∈ view.turns) (plan) :
    view.across (view.frameOf (turn :: plan)) turn.2 = view.frameOf plan := by
  obtain ⟨_, _ | _ | ⟨a, b⟩⟩ := turn
  · simp [frameOf, across]
  · simp [frameOf, across]
  · rw [frameOf, across]
    simp only [image_across listed, swapLetter_twice, images_frameOf]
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

theorem derives {leftmost s moves goal} (steps : Steps view.actions leftmost s moves goal) :
    Derives (view.marked (view.frameOf []) goal) (view.phasesOf (planOf moves))
      (view.marked (view.frameOf (planOf moves)) s) (rewritesOf moves) := by
  induction steps with
  | nil => exact .finish
  | @cons s move _ moves _ listed turns _ ih =>
    by_cases is_turn : isTurn move
    · rw [show planOf (move :: moves) = move :: planOf moves by simp [planOf, is_turn],
        show rewritesOf (move :: moves) = rewritesOf moves by simp [rewritesOf, is_turn]]
      refine .turn ?_
      rwa [marked.eq_1 _ _ s, frameOf.eq_2,
        spell_across (List.mem_filter.mpr ⟨listed, is_turn⟩) turns.anywhere]
    · obtain ⟨rule, left, right, rfl⟩ := exists_sides is_turn
      obtain ⟨image, has, before, after, rfl, was, is⟩ :=
        view.exists_image rule (view.frameOf (planOf moves)) turns.anywhere
      show Derives _ (view.phasesOf (planOf moves)) (view.marked (view.frameOf (planOf moves)) s) _
      exact was ▸ .move (List.mem_flatMap.mpr ⟨_, listed, has⟩) (is ▸ ih)

end Checker.Sweep.View
