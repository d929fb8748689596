/-!
# The loop that takes most of the time

It finds the least value of a function over two stretches of bytes. It works on machine words, tests
no index and writes nothing, so that the C compiler makes vector code of it.
-/

namespace Checker.Sweep

variable (f : UInt8 → UInt8 → UInt16) (a b : ByteArray)

@[specialize] def scanFrom (i j count : USize) (in_a : i.toNat + count.toNat ≤ a.size)
    (in_b : j.toNat + count.toNat ≤ b.size) (k : USize) (best : UInt16) : UInt16 :=
  if more : k < count then
    have inside (i : USize) : (i + k).toNat < i.toNat + count.toNat :=
      Nat.lt_of_le_of_lt (Nat.mod_le ..) (Nat.add_lt_add_left more _)
    let value := f (a.uget (i + k) (Nat.lt_of_lt_of_le (inside i) in_a))
      (b.uget (j + k) (Nat.lt_of_lt_of_le (inside j) in_b))
    scanFrom i j count in_a in_b (k + 1) (if value < best then value else best)
  else best
termination_by count.toNat - k.toNat
decreasing_by
  have := count.toNat_lt_two_pow_numBits
  have more := USize.lt_iff_toNat_lt.mp more
  rw [USize.toNat_add, USize.toNat_one, Nat.mod_eq_of_lt (by omega)]
  omega

/-- The least `f` of `count` bytes of `a` from `i` on, and of `b` from `j` on; 0 if some are
missing. -/
@[inline] def scan (i j count : Nat) : Nat :=
  if count = 0 then 65535
  else if fits : i + count ≤ a.size ∧ j + count ≤ b.size ∧ i + j + count < 1000000000 then
    (scanFrom f a b (.ofNat32 i (by omega)) (.ofNat32 j (by omega)) (.ofNat32 count (by omega))
      fits.1 fits.2.1 0 65535).toNat
  else 0

variable {f a b}

theorem scanFrom_le {i j count in_a in_b k best}
    (small : i.toNat + j.toNat + count.toNat < 2 ^ 32) :
    (scanFrom f a b i j count in_a in_b k best).toNat ≤ best.toNat ∧
      ∀ n, k.toNat ≤ n → n < count.toNat → (scanFrom f a b i j count in_a in_b k best).toNat ≤
        (f (a.get! (i.toNat + n)) (b.get! (j.toNat + n))).toNat := by
  have adds {x y : USize} (small : x.toNat + y.toNat < 2 ^ 32) :
    (x + y).toNat = x.toNat + y.toNat :=
    Nat.mod_eq_of_lt (Nat.lt_of_lt_of_le small USize.le_size)
  have reads (a : ByteArray) (x inside) : a.uget x inside = a.get! x.toNat :=
    (getElem!_pos a.data x.toNat inside).symm
  fun_induction scanFrom with
  | case1 k best more _ value ih =>
    have more := USize.lt_iff_toNat_lt.mp more
    have now : value = f (a.get! (i.toNat + k.toNat)) (b.get! (j.toNat + k.toNat)) := by
      rw [← adds (by omega), ← adds (by omega), ← reads, ← reads]
    rw [adds (by simp; omega), USize.toNat_one] at ih
    have lesser : (if value < best then value else best).toNat = min value.toNat best.toNat := by
      simp only [UInt16.lt_iff_toNat_lt]; split <;> omega
    simp only [dite_eq_ite] at ih ⊢
    refine ⟨by omega, fun n after before => ?_⟩
    obtain rfl | after := Nat.eq_or_lt_of_le after
    · rw [← now]; omega
    · exact ih.2 n after before
  | case2 k best done => exact ⟨Nat.le_refl _, by rw [USize.lt_iff_toNat_lt] at done; omega⟩

theorem scan_le {i j count n} (inside : n < count) :
    scan f a b i j count ≤ (f (a.get! (i + n)) (b.get! (j + n))).toNat := by
  rw [scan, if_neg (by omega)]
  split
  · exact (scanFrom_le (show i + j + count < _ by omega)).2 n (Nat.zero_le _) inside
  · omega

@[inline] def sum (x y : UInt8) : UInt16 := x.toUInt16 + y.toUInt16

/-- By how much `y` exceeds `x`, with 255 on top. -/
@[inline] def slack (x y : UInt8) : UInt16 := sum (255 - x) y

theorem toNat_sum (x y) : (sum x y).toNat = x.toNat + y.toNat := by
  have := x.toNat_lt; have := y.toNat_lt
  simp [sum]; omega

theorem toNat_slack (x y) : (slack x y).toNat + x.toNat = 255 + y.toNat := by
  have := x.toNat_lt
  simp [slack, toNat_sum, UInt8.toNat_sub]; omega

end Checker.Sweep
