import Checker.Sweep.Automaton
import Checker.Sweep.Rows
import Checker.Sweep.Search

/-!
# The cheapest path for a whole string

A string does not say how its letters are tagged. So a state here also has a *context*, the bans at
that place, and a letter has a *way* for each of its tags. The strings of a search share their
beginnings and their ends. The costs of both are kept, and a string is read from both sides.
-/

namespace Checker.Guided

open Sweep

structure Way where
  (letter source target : Nat)
  matrix : Matrix

/-- The same way, backwards. -/
def Way.flip (size : Nat) (way : Way) : Way :=
  ⟨way.letter, way.target, way.source,
    .ofFn fun r : Fin size => .ofFn size fun q => (way.matrix.row q).get r⟩

variable (contexts size : Nat) (ways : List Way)

def Reads : Edges Nat (Nat × Nat) := fun letter (source, q) (target, r) cost =>
  source < contexts ∧ target < contexts ∧ q < size ∧ r < size ∧
    ∃ matrix, ⟨letter, source, target, matrix⟩ ∈ ways ∧ (matrix.row q).get r ≤ cost

def lowest (size : Nat) : List Row → Row
  | [] => { floor := 2 ^ 30 }
  | [row] => row
  | row :: rest => let other := lowest size rest; .ofFn size fun q => min (row.get q) (other.get q)

/-- The costs of going on with this letter and then with `rest`: a row for each context. -/
def readBefore (letter : Nat) (rest : Matrix) : Matrix := .ofFn fun context : Fin contexts =>
  lowest size <| (ways.filter fun way => way.letter = letter && way.source = context.val).map
    fun way => way.matrix.before size (rest.row way.target)

def ending (q : Nat) : Matrix := .replicate contexts (.only q)

variable {contexts size ways}

theorem lowest_le {rows row q} (listed : row ∈ rows) (known : q < size) :
    (lowest size rows).get q ≤ row.get q := by
  fun_induction lowest with
  | case1 | case2 => simp_all
  | case3 => exact Nat.le_trans (Row.ofFn_le known) (by grind)

theorem readBefore_le {x word y n} (path : Path (Reads contexts size ways) x word y n) :
    ((word.foldr (readBefore contexts size ways) (ending contexts y.2)).row x.1).get x.2 ≤ n := by
  induction word generalizing x n with
  | nil => cases path; by_cases inside : y.1 < contexts <;> simp [ending, Matrix.row, inside]
  | cons letter word ih =>
    obtain ⟨m, i, j, ⟨inside, _, known, _, matrix, listed, edge⟩, rest, _⟩ := path
    have later := ih rest
    rw [List.foldr_cons]
    generalize word.foldr _ _ = costs at later
    have := matrix.before_le (rest := costs.row m.1) known m.2
    rw [readBefore, Matrix.row_ofFn inside]
    refine Nat.le_trans (lowest_le (row := matrix.before size (costs.row m.1)) ?_ known) (by omega)
    exact List.mem_map.mpr ⟨_, List.mem_filter.mpr ⟨listed, by simp⟩, rfl⟩

theorem Reads.flip {letter x y cost} (reads : Reads contexts size ways letter x y cost) :
    Reads contexts size (ways.map (.flip size)) letter y x cost := by
  obtain ⟨source, target, known, reached, matrix, listed, edge⟩ := reads
  refine ⟨target, source, reached, known, _, List.mem_map_of_mem listed, ?_⟩
  rw [Matrix.row_ofFn reached]
  exact Nat.le_trans (Row.ofFn_le known) edge

structure Reader where
  (contexts size final : Nat)
  ways : List Way

namespace Reader

/-- The string has a path for at most this cost. -/
def Accepts (reader : Reader) (word : List Nat) (cost : Nat) : Prop :=
  ∃ first last, first < reader.contexts ∧
    Path (Reads reader.contexts reader.size reader.ways) (first, 0) word (last, reader.final) cost

/-- The costs of the beginnings, read backwards, and of the ends that were asked for so far. -/
structure Memory (reader : Reader) where
  flipped : List Way := reader.ways.map (.flip reader.size)
  is_flipped : flipped = reader.ways.map (.flip reader.size) := by rfl
  heads : Memo (readBefore reader.contexts reader.size flipped) (ending reader.contexts 0) := {}
  tails : Memo (readBefore reader.contexts reader.size reader.ways)
    (ending reader.contexts reader.final) := {}

variable {reader : Reader}

/-- The most letters, from `least` to `most`, for which `known` holds, if it holds of all fewer. -/
def longest (known : Nat → Bool) (least most : Nat) : Nat :=
  if least < most then
    let middle := (least + most + 1) / 2
    if known middle then longest known middle most else longest known least (middle - 1)
  else least
termination_by most - least

/-- Any place will do. This one needs little new work, and adds it to the smaller side. -/
def Memory.split (memory : @& reader.Memory) (word : List Nat) : Nat :=
  let size := word.length
  let last := size - longest (fun n => memory.tails.contains (word.drop (size - n))) 0 size
  let first := longest (fun n => memory.heads.contains (word.take n).reverse) 0 last
  first + min (last - first) ((last - first + memory.tails.size - memory.heads.size) / 2)

def Memory.estimate (memory : reader.Memory) (word : List Nat) : Nat × reader.Memory :=
  let place := memory.split word
  let ⟨flipped, is_flipped, heads, tails⟩ := memory
  let (head, heads) := heads.fold (word.take place).reverse
  let (tail, tails) := tails.fold (word.drop place)
  (least (fun context => (head.1.row context).meet (tail.1.row context)) 0 reader.contexts (2 ^ 30),
    ⟨flipped, is_flipped, heads, tails⟩)

theorem Memory.estimate_le (memory : reader.Memory) {word cost}
    (accepts : reader.Accepts word cost) : (memory.estimate word).1 ≤ cost := by
  obtain ⟨first, last, inside, path⟩ := accepts
  rw [← word.take_append_drop (memory.split word)] at path
  obtain ⟨m, i, j, ahead, behind, _⟩ := path.split
  have inside : m.1 < reader.contexts :=
    ahead.target (P := (·.1 < reader.contexts)) inside fun _ _ _ _ reads => reads.2.1
  have head := readBefore_le (ahead.reverse.mono fun _ _ _ _ _ => Reads.flip)
  have tail := readBefore_le behind
  refine Nat.le_trans ((least_le ..).2 m.1 (by omega) (by omega))
    (Nat.le_trans (Row.meet_le _ _ m.2) ?_)
  rw [← memory.is_flipped] at head
  rw [(memory.heads.fold _).1.2, (memory.tails.fold _).1.2]
  exact Nat.le_trans (Nat.add_le_add head tail) ‹_›

end Checker.Guided.Reader
