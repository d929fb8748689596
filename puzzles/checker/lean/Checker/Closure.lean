import Std.Data.HashSet.Lemmas
import Checker.Json

/-!
# Everything that some seeds lead to

The search is not proved. Its result is tested: it must hold the seeds, and be closed.
-/

namespace Checker

variable {α : Type} [BEq α] [Hashable α] [LawfulBEq α]

structure Closure (seeds : List α) (next : α → List α) where
  all : List α
  has_seeds : ∀ a ∈ seeds, a ∈ all
  closed : ∀ a ∈ all, ∀ b ∈ next a, b ∈ all

@[specialize]
private partial def search (next : α → List α) (found : Std.HashSet α) : List α → Std.HashSet α
  | [] => found
  | a :: pending =>
    if found.contains a then search next found pending
    else search next (found.insert a) (next a ++ pending)

@[specialize]
def closure (seeds : List α) (next : α → List α) : Checked (Closure seeds next) := do
  let found := search next {} seeds
  let all := found.toList
  let ⟨test⟩ ← require (seeds.all found.contains ∧ all.all fun a => (next a).all found.contains)
    "a search left something out"
  have held (a) : a ∈ all ↔ found.contains a := Std.HashSet.mem_toList
  return ⟨all, by simpa only [List.all_eq_true, held] using test.1,
    by simpa only [List.all_eq_true, held] using test.2⟩

/-- Every value that `step` makes of a seed, over a word of these letters. -/
@[specialize]
def overWords (letters : List Char) (step : α → Char → α) (seeds : List α) :
    Checked { all : List α // ∀ a ∈ seeds, ∀ w, w ⊆ letters → w.foldl step a ∈ all } := do
  let found ← closure seeds fun a => letters.map (step a)
  return ⟨found.all, fun a seed w known => by
    have held := found.has_seeds a seed
    clear seed
    induction w generalizing a with
    | nil => exact held
    | cons c w ih =>
      rw [List.cons_subset] at known
      exact ih _ known.2 (found.closed a held _ (List.mem_map_of_mem known.1))⟩

/-- Run a test on each item, and keep what each proves. -/
def forEach {β : Type} {fact : β → Prop} (items : List β)
    (test : (b : β) → Checked (PLift (fact b))) : Checked (PLift (∀ b ∈ items, fact b)) :=
  match items with
  | [] => pure ⟨by simp⟩
  | b :: rest => do
    let ⟨here⟩ ← test b
    let ⟨others⟩ ← forEach rest test
    return ⟨List.forall_mem_cons.2 ⟨here, others⟩⟩

end Checker
