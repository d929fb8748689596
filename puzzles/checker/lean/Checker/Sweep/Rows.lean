/-!
# Rows of costs, one for each state

Most states are out of reach, and share the highest cost. So a row keeps only a window of states,
and for each a byte: what it costs above the row's least. Every operation may round down, since
rows are lower bounds.
-/

namespace Checker.Sweep

/-- The least of `best` and of `f` on the `count` numbers from `first` on. -/
@[specialize] def least (f : Nat → Nat) (first : Nat) : (count best : Nat) → Nat
  | 0, best => best
  | count + 1, best => least f first count (min best (f (first + count)))

theorem least_le (f first count best) : least f first count best ≤ best ∧
    ∀ i, first ≤ i → i < first + count → least f first count best ≤ f i := by
  fun_induction least <;> grind

/-- Whether `test` holds of the `count` numbers from `first` on. -/
@[specialize] def every (first : Nat) (count : Nat) (test : Nat → Bool) : Bool :=
  match count with
  | 0 => true
  | count + 1 => test (first + count) && every first count test

@[simp] theorem every_iff {first count test} :
    every first count test ↔ ∀ i, first ≤ i → i < first + count → test i := by
  fun_induction every <;> grind

structure Row where
  floor : Nat := 0
  /-- What the states outside of the window cost, above the floor. -/
  ceiling : Nat := 0
  first : Nat := 0
  window : ByteArray := .empty
  deriving Inhabited

namespace Row

@[inline] def top (row : Row) : Nat := row.floor + row.ceiling

@[inline] def stop (row : Row) : Nat := row.first + row.window.size

@[inline] def byte (row : Row) (q : Nat) : Nat := (row.window.get! (q - row.first)).toNat

@[inline] def get (row : Row) (q : Nat) : Nat :=
  if row.first ≤ q ∧ q < row.stop then row.floor + min (row.byte q) row.ceiling else row.top

@[simp] theorem get_empty (q) : get {} q = 0 := by simp [get, top]

theorem get_le_top (row : Row) (q) : row.get q ≤ row.top := by
  simp only [get, top]; split <;> omega

/-- This state costs nothing. Any high cost will do for the others. -/
def only (q : Nat) : Row := { ceiling := 255, first := q, window := ⟨#[0]⟩ }

@[simp] theorem get_only (q) : (only q).get q = 0 := by
  simp [only, get, stop, byte, ByteArray.size, ByteArray.get!]

/-- The cheapest way through one state: the least sum of the two rows. -/
def meet (a b : Row) : Nat :=
  let first := max a.first b.first
  a.floor + b.floor +
    least (fun q => a.byte q + b.byte q) first (min a.stop b.stop - first) (min a.ceiling b.ceiling)

theorem meet_le (a b : Row) (q) : a.meet b ≤ a.get q + b.get q := by
  have ⟨outside, inside⟩ := least_le (fun q => a.byte q + b.byte q) (max a.first b.first)
    (min a.stop b.stop - max a.first b.first) (min a.ceiling b.ceiling)
  have := inside q
  simp only [meet, get, top]
  split <;> split <;> omega

/-- Whether no state costs more in `a` than `extra` above its cost in `b`. -/
def within (a : Row) (extra : Nat) (b : Row) : Bool :=
  a.top ≤ extra + b.floor || a.top ≤ extra + b.top &&
    every b.first b.window.size fun q => a.get q ≤ extra + b.floor + b.byte q

theorem le_of_within {a b : Row} {extra} (within : a.within extra b) (q) :
    a.get q ≤ extra + b.get q := by
  have := a.get_le_top q
  simp only [Row.within, Bool.or_eq_true, Bool.and_eq_true, every_iff, decide_eq_true_eq] at within
  generalize cost : a.get q = n at *
  simp only [get.eq_1 b, top, stop] at *
  grind

/-- The row with these costs. -/
def ofArray (costs : Array Nat) : Row :=
  let cost q := costs.getD q 0
  let floor := least cost 0 costs.size (cost 0)
  let top := costs.foldl max floor
  let first := least (fun q => if cost q < top then q else costs.size) 0 costs.size costs.size
  let spare := least (fun q => if cost q < top then costs.size - 1 - q else costs.size)
    first (costs.size - first) costs.size
  let window := Array.ofFn fun i : Fin (costs.size - spare - first) =>
    UInt8.ofNat (min (cost (first + i) - floor) 255)
  { floor, ceiling := top - floor, first, window := ⟨window⟩ }

theorem ofArray_le {costs : Array Nat} {q} (known : q < costs.size) :
    (ofArray costs).get q ≤ costs[q] := by
  unfold ofArray
  extract_lets cost floor top first spare window
  have at_q : cost q = costs[q] := by simp [cost, known]
  have : floor ≤ cost q := (least_le ..).2 q (by omega) (by omega)
  have : first ≤ if cost q < top then q else costs.size := (least_le ..).2 q (by omega) (by omega)
  have : first ≤ q → spare ≤ if cost q < top then costs.size - 1 - q else costs.size :=
    fun _ => (least_le ..).2 q (by omega) (by omega)
  have size : window.size = costs.size - spare - first := Array.size_ofFn
  show (if first ≤ q ∧ q < first + window.size
    then floor + min window[q - first]!.toNat (top - floor) else floor + (top - floor)) ≤ _
  split
  · have : window[q - first]!.toNat ≤ cost q - floor := by
      rw [getElem!_pos window _ (by omega)]
      simp [window, show first + (q - first) = q by omega]
      omega
    omega
  · grind

/-- The row that has the costs `f` for the states below `size`. -/
@[inline] def ofFn (size : Nat) (f : Nat → Nat) : Row := ofArray (.ofFn fun q : Fin size => f q)

theorem ofFn_le {size f q} (known : q < size) : (ofFn size f).get q ≤ f q :=
  Nat.le_trans (ofArray_le (by simpa)) (Nat.le_of_eq (Array.getElem_ofFn _))

end Row

/-- A row for each state. One that is missing says that everything may be free. -/
abbrev Matrix := Array Row

@[inline] def Matrix.row (matrix : Matrix) (q : Nat) : Row := matrix.getD q {}

theorem Matrix.row_ofFn {size q} {f : Fin size → Row} (known : q < size) :
    Matrix.row (.ofFn f) q = f ⟨q, known⟩ := by
  simp [row, known]

/-- What it costs from each state to take an edge of the matrix, and then to pay `rest`. -/
def Matrix.before (matrix : Matrix) (size : Nat) (rest : Row) : Row :=
  .ofFn size fun q => (matrix.row q).meet rest

theorem Matrix.before_le {matrix : Matrix} {size rest q} (known : q < size) (m) :
    (matrix.before size rest).get q ≤ (matrix.row q).get m + rest.get m :=
  Nat.le_trans (Row.ofFn_le known) (Row.meet_le ..)

end Checker.Sweep
