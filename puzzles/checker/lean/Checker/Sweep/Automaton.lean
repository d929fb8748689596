import Checker.Sweep.Machine

/-!
# A weighted automaton that never says more than a run pays

A *shape* is a number that sums up the pending letters, and is 0 where there are none. A *state* is
a column and a shape. An edge says what it costs at least to take in a letter and all that it is
rewritten into. The automaton is *consistent* if its edges allow each step of the machine. Then, by
induction, every run has a path that costs no more than its moves. What a shape remembers is of no
concern to the proof.
-/

namespace Checker.Sweep

variable {α β σ : Type}

/-- `edges letter source target cost` -/
abbrev Edges (α : Type) (σ := Nat) := α → σ → σ → Nat → Prop

/-- `Path edges q word r cost`: the word leads from `q` to `r`, for at most this cost. -/
def Path (edges : Edges α σ) : σ → List α → σ → Nat → Prop
  | q, [], r, _ => q = r
  | q, a :: word, r, cost => ∃ m k n, edges a q m k ∧ Path edges m word r n ∧ k + n ≤ cost

namespace Path

variable {edges : Edges α σ} {q m r : σ} {k n : Nat} {u v : List α}

theorem append (first : Path edges q u m k) (second : Path edges m v r n) {cost}
    (enough : k + n ≤ cost) : Path edges q (u ++ v) r cost := by
  induction u generalizing q k cost with
  | nil => cases first; cases v <;> grind [Path]
  | cons a u ih =>
    obtain ⟨m, i, j, edge, rest, sum⟩ := first
    exact ⟨m, i, j + n, edge, ih rest (Nat.le_refl _), by omega⟩

theorem split (path : Path edges q (u ++ v) r n) :
    ∃ m i j, Path edges q u m i ∧ Path edges m v r j ∧ i + j ≤ n := by
  induction u generalizing q n with
  | nil => exact ⟨q, 0, n, rfl, path, by omega⟩
  | cons a u ih =>
    obtain ⟨p, k, _, edge, rest, sum⟩ := path
    obtain ⟨m, i, j, first, second, _⟩ := ih rest
    exact ⟨m, k + i, j, ⟨p, k, i, edge, first, by omega⟩, second, by omega⟩

theorem mono {others : Edges α σ} (path : Path edges q u r n)
    (allows : ∀ a ∈ u, ∀ q m k, edges a q m k → others a q m k) : Path others q u r n := by
  induction u generalizing q n with
  | nil => exact path
  | cons a u ih =>
    obtain ⟨m, i, j, edge, rest, sum⟩ := path
    exact ⟨m, i, j, allows a (by simp) _ _ _ edge, ih rest (by grind), sum⟩

theorem map {f : β → α} {word : List β} :
    Path edges q (word.map f) r n ↔ Path (fun b => edges (f b)) q word r n := by
  induction word generalizing q n <;> simp [Path, *]

theorem target {P : σ → Prop} (path : Path edges q u r n) (first : P q)
    (keeps : ∀ a q m k, edges a q m k → P m) : P r := by
  induction u generalizing q n with
  | nil => exact path ▸ first
  | cons a u ih => exact have ⟨_, _, _, edge, rest, _⟩ := path; ih rest (keeps _ _ _ _ edge)

theorem reverse (path : Path edges q u r n) : Path (fun a q m => edges a m q) r u.reverse q n := by
  induction u generalizing q n with
  | nil => exact path.symm
  | cons a u ih =>
    obtain ⟨m, i, j, edge, rest, sum⟩ := path
    rw [List.reverse_cons]
    exact (ih rest).append (v := [a]) (n := i) ⟨q, i, 0, edge, rfl, by omega⟩ (by omega)

end Path

structure Automaton (α : Type) where
  /-- The number of shapes. The state of a column and a shape is `column * width + shape`. -/
  width : Nat
  Takes : Edges α
  /-- From the shape with this letter on top, down to the shape without it. -/
  Pops : Edges α

/-- Wherever a left side begins, it costs at most `price` more than the right side does. -/
def Automaton.Allows (automaton : Automaton α) (columns : Nat) (below : List α) (last : α)
    (right : List α) (price : Nat) : Prop :=
  ∀ shape < automaton.width, ∃ top begun, Path automaton.Pops top below shape begun ∧
    begun ≤ price ∧ ∀ column ≤ columns, ∀ q n,
      Path automaton.Takes (column * automaton.width + shape) right q n →
      automaton.Takes last (column * automaton.width + top) q (price - begun + n)

structure Automaton.Consistent (automaton : Automaton α) (machine : Machine α)
    (price : Nat → Nat) : Prop where
  has_shape : 0 < automaton.width
  commit {column a} : machine.Commits column a →
    automaton.Takes a (column * automaton.width) ((column + 1) * automaton.width) 0
  push {column a top shape k} : column ≤ machine.columns → automaton.Pops a top shape k →
    top < automaton.width ∧
      automaton.Takes a (column * automaton.width + shape) (column * automaton.width + top) k
  complete {rule below last right} : machine.Rewrites rule below last right →
    automaton.Allows machine.columns below last right (price rule)

theorem Automaton.Consistent.admissible {automaton : Automaton α} {machine price}
    (consistent : automaton.Consistent machine price) {column pending unread used}
    (run : machine.Run column pending unread used) :
    ∃ shape begun n, Path automaton.Pops shape pending 0 begun ∧
      Path automaton.Takes (column * automaton.width + shape) unread
        (machine.columns * automaton.width) n ∧
      begun + n ≤ (used.map price).sum := by
  induction run with
  | finish => exact ⟨0, 0, 0, rfl, rfl, by simp⟩
  | commit commits _ ih =>
    obtain ⟨_, _, n, rfl, path, paid⟩ := ih
    exact ⟨0, 0, n, rfl, ⟨_, 0, n, consistent.commit commits, path, by omega⟩, by omega⟩
  | push run ih =>
    obtain ⟨top, _, n, ⟨shape, k, begun, pops, stack, _⟩, path, paid⟩ := ih
    have takes := (consistent.push run.column_le pops).2
    exact ⟨shape, begun, k + n, stack, ⟨_, k, n, takes, path, by omega⟩, by omega⟩
  | @complete _ pending _ rule _ _ _ _ _ rewrites order run ih =>
    obtain ⟨shape, begun, n, stack, path, paid⟩ := ih
    obtain ⟨q, i, j, written, rest, _⟩ := path.split
    have is_shape : shape < automaton.width := by
      match pending, stack with
      | [], stack => exact (show shape = 0 from stack) ▸ consistent.has_shape
      | _ :: _, ⟨_, _, _, pops, _⟩ => exact (consistent.push run.column_le pops).1
    obtain ⟨top, k, side, _, takes⟩ := consistent.complete rewrites shape is_shape
    refine ⟨top, k + begun, price rule - k + i + j, side.append stack (Nat.le_refl _),
      ⟨q, _, j, takes _ run.column_le q i written, rest, Nat.le_refl _⟩, ?_⟩
    rw [(order.map price).sum_nat, List.map_cons, List.sum_cons]
    omega

/-- The case of a whole string. -/
theorem Automaton.Consistent.path {automaton : Automaton α} {machine price}
    (consistent : automaton.Consistent machine price) {word used}
    (run : machine.Run 0 [] word used) :
    ∃ n ≤ (used.map price).sum,
      Path automaton.Takes 0 word (machine.columns * automaton.width) n := by
  obtain ⟨_, _, n, rfl, path, paid⟩ := consistent.admissible run
  exact ⟨n, by omega, by simpa using path⟩

end Checker.Sweep
