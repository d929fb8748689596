import Checker.Sweep.Scan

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

@[inline] def byte (row : Row) (q : Nat) : UInt8 := row.window.get! (q - row.first)

@[inline] def get (row : Row) (q : Nat) : Nat :=
  if row.first ≤ q ∧ q < row.stop then row.floor + min (row.byte q).toNat row.ceiling
  else row.top

@[simp] theorem get_empty (q) : get {} q = 0 := by simp [get, top]

theorem get_le_top (row : Row) (q) : row.get q ≤ row.top := by
  simp only [get, top]; split <;> omega

/-- This state costs nothing. Any high cost will do for the others. -/
def only (q : Nat) : Row := { ceiling := 255, first := q, window := ⟨#[0]⟩ }

@[simp] theorem get_only (q) : (only q).get q = 0 := by
  simp [only, get, stop, byte, ByteArray.size, ByteArray.get!]

/-- The least `f` of the two rows' bytes, over the states in both windows. -/
@[inline] def overlap (f : UInt8 → UInt8 → UInt16) (a b : Row) : Nat :=
  let first := max a.first b.first
  scan f a.window b.window (first - a.first) (first - b.first) (min a.stop b.stop - first)

theorem overlap_le {a b : Row} {q} (f) (in_a : a.first ≤ q ∧ q < a.stop)
    (in_b : b.first ≤ q ∧ q < b.stop) : overlap f a b ≤ (f (a.byte q) (b.byte q)).toNat := by
  refine Nat.le_trans (scan_le (n := q - max a.first b.first) (by omega)) (Nat.le_of_eq ?_)
  congr 3 <;> omega

/-- The least byte of the states from `first` to before `stop`. -/
@[inline] def leastByte (row : Row) (first stop : Nat) : Nat :=
  let place := first - row.first
  scan (fun x _ => x.toUInt16) row.window row.window place place (stop - first)

theorem leastByte_le {row : Row} {first stop q} (_ : row.first ≤ first) (_ : first ≤ q)
    (_ : q < stop) : row.leastByte first stop ≤ (row.byte q).toNat := by
  refine Nat.le_trans (scan_le (n := q - first) (by omega)) (Nat.le_of_eq ?_)
  rw [UInt8.toNat_toUInt16]
  congr 2; omega

/-- The cheapest way through one state: the least sum of the two rows. -/
def meet (a b : @& Row) : Nat :=
  a.floor + b.floor + min (overlap sum a b) (min a.ceiling b.ceiling)

theorem meet_le (a b : Row) (q) : a.meet b ≤ a.get q + b.get q := by
  simp only [meet, get, top]
  split <;> split <;> try omega
  have := toNat_sum .. ▸ overlap_le sum (a := a) (b := b) (q := q) ‹_› ‹_›
  omega

/-- Whether no state costs more in `a` than `extra` above its cost in `b`. The states of `b`'s
window are in `a`'s, or before it, or after it. -/
def within (a : @& Row) (extra : Nat) (b : @& Row) : Bool :=
  a.top ≤ extra + b.floor || a.top ≤ extra + b.top &&
    a.floor + 255 ≤ extra + b.floor + overlap slack a b &&
    a.top ≤ extra + b.floor + b.leastByte b.first (min a.first b.stop) &&
    a.top ≤ extra + b.floor + b.leastByte (max a.stop b.first) b.stop

theorem le_of_within {a b : Row} {extra} (within : a.within extra b) (q) :
    a.get q ≤ extra + b.get q := by
  simp only [Row.within, Bool.or_eq_true, Bool.and_eq_true, decide_eq_true_eq] at within
  simp only [get, top] at within ⊢
  split <;> split
  · have := overlap_le slack (a := a) (b := b) (q := q) ‹_› ‹_›
    have := toNat_slack (a.byte q) (b.byte q)
    omega
  · omega
  · by_cases q < a.first
    · have :=
        b.leastByte_le (stop := min a.first b.stop) (q := q) (Nat.le_refl _) (by omega) (by omega)
      omega
    · have :=
        b.leastByte_le (stop := b.stop) (q := q) (Nat.le_max_right a.stop _) (by omega) (by omega)
      omega
  · omega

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
  if size ≤ matrix.size then .ofArray (matrix.map (·.meet rest)) else {}

theorem Matrix.before_le {matrix : Matrix} {size rest q} (known : q < size) (m) :
    (matrix.before size rest).get q ≤ (matrix.row q).get m + rest.get m := by
  unfold before
  split
  · have listed : q < matrix.size := by omega
    exact Nat.le_trans (Row.ofArray_le (by simpa)) (by simpa [row, listed] using Row.meet_le ..)
  · simp

end Checker.Sweep
