import Std.Data.HashMap
import Checker.Sweep.Automaton
import Checker.Sweep.Rows

/-!
# A table of the automaton's edges, and the tests that make it consistent

A table has a matrix for each letter, and one for each end of a right side. Nothing is assumed of
where it comes from. A word's matrix is tested against those of its first letter and its rest, so
it is a lower bound on the word's paths, and a rule is then tested by comparing two matrices.
-/

namespace Checker.Sweep

/-- A table's letters may say more than which letter of the level they are. -/
class Symbol (α : Type) where
  letter : α → Nat
  /-- Whether it may be committed. -/
  stays : α → Bool

instance : Symbol Nat := ⟨id, fun _ => true⟩

/-- What all tables of a level have in common. -/
structure Setting where
  goal : List Nat
  width : Nat
  has_shape : 0 < width
  /-- A hint: what the beginning of a left side, last letter first, makes of a shape. -/
  above : List Nat → Nat → Nat

def Setting.size (setting : Setting) : Nat := (setting.goal.length + 1) * setting.width

def Setting.final (setting : Setting) : Nat := setting.goal.length * setting.width

theorem Setting.state_lt (setting : Setting) {column shape} (_ : column ≤ setting.goal.length)
    (_ : shape < setting.width) : column * setting.width + shape < setting.size := by
  have := Nat.mul_le_mul_right setting.width ‹column ≤ _›
  rw [size, Nat.add_mul]
  omega

/-- A rule as a table sees it. Its left side is `below.reverse` and then `last`. -/
structure Rewrite (α : Type) where
  below : List Nat
  last : α
  right : List α
  price : Nat

structure Table (α : Type) [DecidableEq α] [Hashable α] where
  matrices : Std.HashMap (List α) Matrix := {}
  /-- By letter and shape: the shapes that leaving it pending may give, each with its cost. -/
  pushes : Array (Array (List (Nat × Nat))) := #[]

namespace Table

variable {α : Type} [DecidableEq α] [Hashable α] [Symbol α] (table : Table α) (setting : Setting)

def matrix (word : List α) : Matrix := table.matrices.getD word #[]

def pushed (letter shape : Nat) : List (Nat × Nat) := (table.pushes.getD letter #[]).getD shape []

def Takes : Edges α := fun a q r cost =>
  q < setting.size ∧ r < setting.size ∧ ((table.matrix [a]).row q).get r ≤ cost

def Pops : Edges Nat := fun letter top shape cost =>
  top < setting.width ∧ shape < setting.width ∧ (top, cost) ∈ table.pushed letter shape

/-- All that consistency asks, but for the rules. -/
structure Sound : Prop where
  commit {column a} : Symbol.stays a → setting.goal[column]? = some (Symbol.letter a) →
    table.Takes setting a (column * setting.width) ((column + 1) * setting.width) 0
  push {column a top shape k} : column ≤ setting.goal.length →
    table.Pops setting (Symbol.letter a) top shape k →
    table.Takes setting a (column * setting.width + shape) (column * setting.width + top) k
  word {q word r n} : Path (table.Takes setting) q word r n → ((table.matrix word).row q).get r ≤ n

def testLetter (a : α) (matrix : Matrix) : Bool :=
  setting.goal.zipIdx.all (fun (letter, column) => !Symbol.stays a || letter != Symbol.letter a ||
    (matrix.row (column * setting.width)).get ((column + 1) * setting.width) = 0) &&
  every 0 setting.width fun shape => (table.pushed (Symbol.letter a) shape).all fun (top, cost) =>
    every 0 (setting.goal.length + 1) fun column =>
      (matrix.row (column * setting.width + shape)).get (column * setting.width + top) ≤ cost

def testProduct (product first rest : Matrix) : Bool :=
  every 0 setting.size fun q =>
    let (whole, part) := (product.row q, first.row q)
    whole.top ≤ part.top &&
      every part.first part.window.size fun m => whole.within (part.get m) (rest.row m)

def testWord : List α → Matrix → Bool
  | [], _ => false
  | [a], matrix => table.testLetter setting a matrix
  | a :: rest, matrix => testProduct setting matrix (table.matrix [a]) (table.matrix rest)

def testSound : Bool :=
  table.matrices.toList.all fun (word, matrix) => table.testWord setting word matrix

variable {table setting}

omit [Symbol α] in
/-- A word that the table does not list costs nothing, so only the others need a test. -/
theorem free_or_tested {test : List α × Matrix → Bool} (tested : table.matrices.toList.all test)
    (word) : (∀ q, (table.matrix word).row q = {}) ∨ test (word, table.matrix word) := by
  rw [matrix, Std.HashMap.getD_eq_getD_getElem?]
  cases found : table.matrices[word]? with
  | none => simp [Matrix.row]
  | some matrix => exact .inr (List.all_eq_true.mp tested _ (by simpa using found))

theorem product_le {product first rest q} (tested : testProduct setting product first rest)
    (known : q < setting.size) (m r) :
    (product.row q).get r ≤ (first.row q).get m + (rest.row m).get r := by
  simp only [testProduct, every_iff, Bool.and_eq_true, decide_eq_true_eq] at tested
  obtain ⟨outside, inside⟩ := tested q (by omega) (by omega)
  by_cases listed : (first.row q).first ≤ m ∧ m < (first.row q).stop
  · exact Row.le_of_within (inside m listed.1 listed.2) r
  · have := (product.row q).get_le_top r
    rw [Row.get.eq_1 (first.row q), if_neg listed]
    omega

theorem sound_of_test (tested : table.testSound setting) : table.Sound setting where
  commit {column a} stays found := by
    have := (List.getElem?_eq_some_iff.mp found).1
    refine ⟨setting.state_lt (by omega) setting.has_shape,
      setting.state_lt (by omega) setting.has_shape, ?_⟩
    obtain free | test := free_or_tested tested [a]
    · simp [free]
    · simp only [testWord, testLetter, Bool.and_eq_true, List.all_eq_true] at test
      simpa [stays] using test.1 (_, column) (List.mem_zipIdx_iff_getElem?.mpr found)
  push {column a top shape k} inside := fun ⟨is_top, is_shape, listed⟩ => by
    refine ⟨setting.state_lt inside is_shape, setting.state_lt inside is_top, ?_⟩
    obtain free | test := free_or_tested tested [a]
    · simp [free]
    · simp only [testWord, testLetter, Bool.and_eq_true, List.all_eq_true, every_iff] at test
      simpa using test.2 shape (by omega) (by omega) _ listed column (by omega) (by omega)
  word {q word r n} path := by
    induction word generalizing q n with
    | nil => obtain free | test := free_or_tested tested [] <;> simp_all [testWord]
    | cons a rest ih =>
      obtain ⟨m, i, j, ⟨known, _, edge⟩, path, sum⟩ := path
      obtain free | test := free_or_tested tested (a :: rest)
      · simp [free]
      · match rest with
        | [] => cases path; omega
        | _ :: _ =>
          have := product_le test known m r
          have := ih path
          omega

variable (table setting)

/-- The shape that these pending letters lead to, by the hints, and what they pay. -/
def stacked (shape : Nat) : List Nat → Option (Nat × Nat)
  | [] => some (shape, 0)
  | letter :: below => do
    let (lower, begun) ← stacked shape below
    let top := setting.above (letter :: below) shape
    let (_, cost) ← (table.pushed letter lower).find? (·.1 = top)
    if top < setting.width then some (top, cost + begun) else none

def testRule (rule : Rewrite α) : Bool :=
  let (last, right) := (table.matrix [rule.last], table.matrix rule.right)
  every 0 setting.width fun shape =>
    (table.stacked setting shape rule.below).any fun (top, begun) =>
      begun ≤ rule.price && every 0 (setting.goal.length + 1) fun column =>
        (last.row (column * setting.width + top)).within (rule.price - begun)
          (right.row (column * setting.width + shape))

/-- `Automaton.Allows`, with plain letters for the pending ones. -/
def Allows (rule : Rewrite α) : Prop :=
  ∀ shape < setting.width, ∃ top begun, Path (table.Pops setting) top rule.below shape begun ∧
    begun ≤ rule.price ∧ ∀ column ≤ setting.goal.length, ∀ q n,
      Path (table.Takes setting) (column * setting.width + shape) rule.right q n →
      table.Takes setting rule.last (column * setting.width + top) q (rule.price - begun + n)

variable {table setting}

omit [Symbol α] in
theorem path_of_stacked {shape below top begun} (is_shape : shape < setting.width)
    (found : table.stacked setting shape below = some (top, begun)) :
    top < setting.width ∧ Path (table.Pops setting) top below shape begun := by
  induction below generalizing top begun with
  | nil => cases found; exact ⟨is_shape, rfl⟩
  | cons letter below ih =>
    simp only [stacked, Option.bind_eq_bind, Option.bind_eq_some_iff, Prod.exists,
      Option.ite_none_right_eq_some, Option.some.injEq, Prod.mk.injEq] at found
    obtain ⟨lower, n, stack, _, k, push, is_top, rfl, rfl⟩ := found
    obtain rfl := by simpa using List.find?_some push
    exact ⟨is_top, lower, k, n, ⟨is_top, (ih stack).1, List.mem_of_find?_eq_some push⟩,
      (ih stack).2, Nat.le_refl _⟩

theorem allows_of_test {rule} (sound : table.Sound setting) (tested : table.testRule setting rule) :
    table.Allows setting rule := by
  intro shape is_shape
  simp only [testRule, every_iff, Option.any_eq_true, Bool.and_eq_true, decide_eq_true_eq] at tested
  obtain ⟨⟨top, begun⟩, found, paid, within⟩ := tested shape (by omega) (by omega)
  obtain ⟨is_top, stack⟩ := path_of_stacked is_shape found
  refine ⟨top, begun, stack, paid, fun column inside q n path => ?_⟩
  have reached : q < setting.size :=
    path.target (P := (· < setting.size)) (setting.state_lt inside is_shape) fun _ _ _ _ => (·.2.1)
  refine ⟨setting.state_lt inside is_top, reached, ?_⟩
  exact Nat.le_trans (Row.le_of_within (within column (by omega) (by omega)) q)
    (Nat.add_le_add_left (sound.word path) _)

variable (table setting)

/-- It has all the edges of `later`. -/
structure Includes (later : Table α) : Prop where
  takes {a q r k} : later.Takes setting a q r k → table.Takes setting a q r k
  pops {a q r k} : later.Pops setting a q r k → table.Pops setting a q r k

def testIncludes (later : Table α) : Bool :=
  table.matrices.toList.all (fun (word, matrix) => word.length != 1 ||
    let other := later.matrix word
    every 0 setting.size fun q => (matrix.row q).within 0 (other.row q)) &&
  every 0 later.pushes.size fun letter => every 0 setting.width fun shape =>
    (later.pushed letter shape).all (table.pushed letter shape).contains

variable {table setting}

omit [Symbol α] in
theorem includes_of_test {later} (tested : table.testIncludes setting later) :
    table.Includes setting later := by
  simp only [testIncludes, Bool.and_eq_true, every_iff] at tested
  refine ⟨fun {a q r k} ⟨known, target, edge⟩ => ⟨known, target, ?_⟩,
    fun {a _ shape _} ⟨is_top, is_shape, listed⟩ => ⟨is_top, is_shape, ?_⟩⟩
  · obtain free | test := free_or_tested tested.1 [a]
    · simp [free]
    · have := Row.le_of_within (every_iff.mp test q (by omega) (by omega)) r
      exact Nat.le_trans this (by simpa using edge)
  · have : a < later.pushes.size := by false_or_by_contra; simp [pushed, *] at listed
    simpa using List.all_eq_true.mp
      (tested.2 a (by omega) (by omega) shape (by omega) (by omega)) _ listed

end Checker.Sweep.Table
