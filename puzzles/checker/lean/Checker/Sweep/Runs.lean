import Checker.Sweep.Search
import Checker.Sweep.Stages

/-!
# Trying all runs of the machine

A step is left out if the cheapest path of the automaton after it costs more than the budget has.
That path reads the pending letters by the edges that leave them pending, and the unread ones by all
edges. By induction, a run that the budget affords would stay among the places that were seen.
-/

namespace Checker.Sweep

structure Place where
  column : Nat
  pending : List Written
  unread : List Written
  deriving DecidableEq, Hashable

/-- An image in one phase, with all that the search would otherwise look up. -/
structure Move where
  image : Image
  phase : Nat
  earlier : List Nat
  right : List Written
  matrix : Matrix
  price : Nat

variable (setting : Setting) (price : Nat → Nat) (stages : List Stage)

def movesOf : List Move :=
  (List.range stages.length).flatMap fun phase => (stages.getD phase {}).images.map fun image =>
    ⟨image, phase, earlierPhases (stages.map (·.images)) image phase, writtenIn phase image.right,
      (tableOf stages phase).matrix image.right, price image.rule⟩

/-- Add a shape with its cost, and keep only the least cost of each shape. -/
def keepLeast (shape cost : Nat) : List (Nat × Nat) → List (Nat × Nat)
  | [] => [(shape, cost)]
  | entry :: rest =>
    if entry.1 = shape then (shape, min entry.2 cost) :: rest
    else entry :: keepLeast shape cost rest

/-- The shapes that the pending letters may have, each with what it has paid. -/
def shapesOf : List Written → List (Nat × Nat)
  | [] => [(0, 0)]
  | a :: below =>
    let table := tableOf stages a.phase
    let all := (shapesOf below).flatMap fun (shape, begun) =>
      (table.pushed a.letter shape).map fun (top, cost) => (top, cost + begun)
    all.foldr (fun (top, cost) => keepLeast top cost) []

/-- Whether the funds pay for the pending letters, and for what is to come from their state. -/
@[inline] def pays (funds column : Nat) (pending : List Written) (toCome : Nat → Nat) : Bool :=
  (shapesOf stages pending).any fun (shape, begun) =>
    begun + toCome (column * setting.width + shape) ≤ funds

def beginsWith : List Written → List Nat → Bool
  | _, [] => true
  | [], _ :: _ => false
  | a :: pending, letter :: letters => a.letter = letter && beginsWith pending letters

/-- Complete a left side with `a`. `costs` are those of the letters `rest` after it. -/
def complete (column : Nat) (pending : List Written) (a : Written) (rest : List Written)
    (costs : Row) (budget : Budget) (move : Move) : Option (Place × Budget) :=
  if a.letter = move.image.last && beginsWith pending move.image.below then
    let left := a :: pending.take move.image.below.length
    let pending := pending.drop move.image.below.length
    if mayTake move.phase left && move.earlier.all (!mayTake · left) &&
        pays setting stages (budget.funds - move.price) column pending
          fun q => (move.matrix.row q).meet costs then
      (budget.spend price move.image.rule).map (⟨column, pending, move.right ++ rest⟩, ·)
    else none
  else none

def expand (moves : List Move) : Expand Place (Memo (prepend setting stages) (.only setting.final))
  | memo, ⟨column, pending, []⟩, _ =>
    (if pending = [] ∧ column = setting.goal.length then none else some [], memo)
  | memo, ⟨column, pending, a :: rest⟩, budget =>
    let (costs, memo) := memo.fold rest
    let pass column pending :=
      if pays setting stages budget.funds column pending costs.1.get
      then [(⟨column, pending, rest⟩, budget)] else []
    let committed :=
      if pending = [] ∧ setting.goal[column]? = some a.letter then pass (column + 1) [] else []
    (some (committed ++ (pass column (a :: pending) ++
      moves.filterMap (complete setting price stages column pending a rest costs budget))), memo)

/-- Whether no run for the word stays within the budget. -/
def noRun (word : List Nat) (budget : Budget) : Bool :=
  exhausts (expand setting price stages (movesOf price stages)) {} [⟨0, [], writtenIn 0 word⟩]
    budget

variable {setting price stages}

theorem keepLeast_le {shape cost entries} (entry : Nat × Nat)
    (listed : entry ∈ (shape, cost) :: entries) :
    ∃ least ≤ entry.2, (entry.1, least) ∈ keepLeast shape cost entries := by
  fun_induction keepLeast with
  | case1 => exact ⟨cost, by grind⟩
  | case2 head rest => exact ⟨if entry ∈ rest then entry.2 else min head.2 cost, by grind⟩
  | case3 head rest _ ih =>
    by_cases entry = head
    · exact ⟨entry.2, by grind⟩
    · exact have ⟨least, _⟩ := ih (by grind); ⟨least, by grind⟩

theorem foldr_keepLeast_le {entries : List (Nat × Nat)} {entry} (listed : entry ∈ entries) :
    ∃ least ≤ entry.2,
      (entry.1, least) ∈ entries.foldr (fun (top, cost) => keepLeast top cost) [] := by
  induction listed with
  | head => exact keepLeast_le _ (.head _)
  | tail head _ ih =>
    obtain ⟨least, le, listed⟩ := ih
    obtain ⟨less, lower, listed⟩ :=
      keepLeast_le (shape := head.1) (cost := head.2) _ (.tail _ listed)
    exact ⟨less, Nat.le_trans lower le, listed⟩

theorem shapesOf_le {top pending begun}
    (stack : Path (automatonOf setting stages).Pops top pending 0 begun) :
    ∃ least ≤ begun, (top, least) ∈ shapesOf stages pending := by
  induction pending generalizing top begun with
  | nil => cases stack; simp [shapesOf]
  | cons a below ih =>
    obtain ⟨shape, k, n, ⟨_, _, pushed⟩, stack, _⟩ := stack
    obtain ⟨least, _, listed⟩ := ih stack
    have ⟨less, le, listed⟩ : ∃ less ≤ k + least, (top, less) ∈ shapesOf stages (a :: below) :=
      foldr_keepLeast_le (entry := (top, k + least))
        (List.mem_flatMap.mpr ⟨_, listed, List.mem_map.mpr ⟨_, pushed, rfl⟩⟩)
    exact ⟨less, by omega, listed⟩

theorem Staged.pays (staged : Staged setting price stages) {column pending unread used funds toCome}
    (run : (phased setting.goal (stages.map (·.images))).Run column pending unread used)
    (enough : (used.map price).sum ≤ funds)
    (lower : ∀ q n, Path (automatonOf setting stages).Takes q unread setting.final n →
      toCome q ≤ n) : pays setting stages funds column pending toCome := by
  obtain ⟨shape, begun, n, stack, path, paid⟩ := staged.consistent.admissible run
  obtain ⟨least, _, listed⟩ := shapesOf_le stack
  have := lower (column * setting.width + shape) n path
  exact List.any_eq_true.mpr ⟨_, listed, decide_eq_true (by omega)⟩

theorem beginsWith_append (below pending : List Written) :
    beginsWith (below ++ pending) (below.map (·.letter)) := by
  induction below <;> simp [beginsWith, *]

theorem Staged.completes (staged : Staged setting price stages)
    {column pending rest rule below a right used} {budget : Budget}
    (rewrites : (phased setting.goal (stages.map (·.images))).Rewrites rule below a right)
    (run : (phased setting.goal (stages.map (·.images))).Run column pending (right ++ rest) used)
    (affords : budget.Affords price (rule :: used)) :
    ∃ left : Budget, left.Affords price used ∧ ∃ move ∈ movesOf price stages,
      complete setting price stages column (below ++ pending) a rest
        (rest.foldr (prepend setting stages) (.only setting.final)) budget move =
          some (⟨column, pending, right ++ rest⟩, left) := by
  obtain ⟨phase, image, has, rfl, letters, is_last, rfl, may, earliest⟩ := rewrites
  obtain ⟨left, spent, still⟩ := affords.spend
  rw [images_at] at has
  have inside : phase < stages.length := by false_or_by_contra; simp [*] at has
  refine ⟨left, still, _,
    List.mem_flatMap.mpr ⟨phase, List.mem_range.mpr inside, List.mem_map_of_mem has⟩, ?_⟩
  have paid := staged.pays run (funds := budget.funds - price image.rule)
    (toCome := fun q => (((tableOf stages phase).matrix image.right).row q).meet
      (rest.foldr (prepend setting stages) (.only setting.final)))
    (by have := affords.funds; grind) fun q n path => by
      obtain ⟨m, i, j, written, after, _⟩ := path.split
      have := (staged.sound_at phase).1.word (path_writtenIn.mp written)
      have := prepend_le after
      exact Nat.le_trans (Row.meet_le _ _ m) (by unfold tableOf; omega)
  simpa [complete, ← letters, is_last, beginsWith_append, may, paid, spent] using earliest

theorem Staged.not_seen (staged : Staged setting price stages) {Seen column pending unread used}
    (closed : Closed (expand setting price stages (movesOf price stages)) price Seen)
    (run : (phased setting.goal (stages.map (·.images))).Run column pending unread used) :
    ¬ Seen ⟨column, pending, unread⟩ used := by
  have folds (memo : Memo (prepend setting stages) (.only setting.final)) (word) :=
    (memo.fold word).1.2
  induction run <;> intro seen <;>
    obtain ⟨memo, budget, nexts, affords, found, leads⟩ := closed _ _ seen
  case finish => simp [expand, phased] at found
  case commit commits run ih =>
    have paid := staged.pays run affords.funds fun _ _ => prepend_le
    cases found
    exact ih (leads (⟨_, _, _⟩, budget) (by simp [folds, paid, show _ = _ from commits]) _ affords)
  case push run ih =>
    have paid := staged.pays run affords.funds fun _ _ => prepend_le
    cases found
    exact ih (leads (⟨_, _, _⟩, budget) (by simp [folds, paid]) _ affords)
  case complete rewrites order run ih =>
    obtain ⟨left, still, completes⟩ := staged.completes rewrites run (affords.perm order)
    cases found
    exact ih (leads (⟨_, _, _⟩, left) (by simp [folds, completes]) _ still)

theorem Staged.not_affords (staged : Staged setting price stages) {word budget used}
    (exhausted : noRun setting price stages word budget)
    (derives : Derives setting.goal (stages.map (·.images)) word used) :
    ¬ budget.Affords price used := by
  intro affords
  obtain ⟨_, closed, seen⟩ := exists_closed exhausted (.head _) affords
  exact staged.not_seen closed derives.run seen

end Checker.Sweep
