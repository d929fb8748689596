/-!
# Every chain of rewrites is a run of a machine that sweeps the string once

A head takes the next unread letter, and

- *commits* it as the next letter of the goal, if nothing is pending; or
- leaves it *pending*, for a later move's left side; or
- completes a left side with it, and puts the right side in front of the unread letters.

The number of committed letters is the *column*. The goal has a run, and a run for the string after
a move gives one for the string before it: do the same until the head stands before the right side,
and make the move then. So a run has the moves of the chain, in another order.
-/

namespace Checker.Sweep

structure Machine (α : Type) where
  /-- The length of the goal. -/
  columns : Nat
  Commits : (column : Nat) → α → Prop
  /-- The left side is `below.reverse ++ [last]`, since the top of a stack comes first. -/
  Rewrites : (rule : Nat) → (below : List α) → (last : α) → (right : List α) → Prop

variable {α : Type} {machine : Machine α}

/-- `machine.Run column pending unread used`: it can finish from there, with the rules `used`. -/
inductive Machine.Run (machine : Machine α) : Nat → List α → List α → List Nat → Prop
  | finish : Run machine machine.columns [] [] []
  | commit {column a unread used} : machine.Commits column a →
      Run machine (column + 1) [] unread used → Run machine column [] (a :: unread) used
  | push {column pending a unread used} :
      Run machine column (a :: pending) unread used → Run machine column pending (a :: unread) used
  | complete {column pending unread rule below a right later used} :
      machine.Rewrites rule below a right → used.Perm (rule :: later) →
      Run machine column pending (right ++ unread) later →
      Run machine column (below ++ pending) (a :: unread) used

namespace Machine.Run

theorem column_le {column pending unread used} (run : machine.Run column pending unread used) :
    column ≤ machine.columns := by
  induction run <;> omega

theorem push_all {column pending used} (word : List α) {unread}
    (run : machine.Run column (word ++ pending) unread used) :
    machine.Run column pending (word.reverse ++ unread) used := by
  induction word generalizing unread with
  | nil => exact run
  | cons a word ih => simpa using ih run.push

theorem commit_all (word : List α) (column : Nat) (ends : column + word.length = machine.columns)
    (commits : ∀ i a, word[i]? = some a → machine.Commits (column + i) a) :
    machine.Run column [] word [] := by
  induction word generalizing column with
  | nil => exact (show column = _ from ends) ▸ finish
  | cons a word ih =>
    refine commit (commits 0 a rfl) (ih _ (by grind) fun i b found => ?_)
    simpa [Nat.add_assoc, Nat.add_comm 1] using commits (i + 1) b found

/-- The reordering: a move may be put in front of a run, wherever in the string it is made. -/
theorem rewrite {rule below last right column pending before after used}
    (rewrites : machine.Rewrites rule below last right)
    (run : machine.Run column pending (before ++ (right ++ after)) used) :
    machine.Run column pending (before ++ (below.reverse ++ last :: after)) (rule :: used) := by
  have now {column pending used} (run : machine.Run column pending (right ++ after) used) :=
    push_all below (complete rewrites (.refl _) run)
  generalize split : before ++ (right ++ after) = unread at run
  induction run generalizing before with
  | finish =>
    obtain ⟨rfl, empty⟩ := List.append_eq_nil_iff.mp split
    exact now (by rw [empty]; exact finish)
  | commit commits run ih =>
    match before, split with
    | [], split => exact now (List.nil_append (right ++ after) ▸ split ▸ commit commits run)
    | _ :: _, rfl => exact commit commits (ih rfl)
  | push run ih =>
    match before, split with
    | [], split => exact now (List.nil_append (right ++ after) ▸ split ▸ push run)
    | _ :: _, rfl => exact push (ih rfl)
  | complete other order run ih =>
    match before, split with
    | [], split => exact now (List.nil_append (right ++ after) ▸ split ▸ complete other order run)
    | _ :: _, rfl =>
      exact complete other ((order.cons _).trans (.swap ..))
        (List.append_assoc .. ▸ ih (List.append_assoc ..))

end Checker.Sweep.Machine.Run
