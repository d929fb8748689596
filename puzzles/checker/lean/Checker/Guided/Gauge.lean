import Checker.Guided.Strings
import Checker.Sweep.Rough

/-!
# What a heuristic for whole strings must be

A *gauge* reads a string through the frame of the turns that are still to come. It may hold only for
some plans, and bounds what the chain's rewrites pay.
-/

namespace Checker.Guided

open Sweep

structure Gauge (view : View) (goal : Word) (Holds : Actions → Prop) where
  read : Frame → Word → List Nat
  /-- What a rewrite pays. -/
  price : Nat
  reader : Reader
  admissible {s moves} : Steps view.actions true s moves goal → Holds (planOf moves) →
    ∃ n ≤ (rewritesOf moves).length * price, reader.Accepts (read (view.frameOf (planOf moves)) s) n
  memory : reader.Memory := {}

section

variable {view : View} {goal : Word} {Holds : Actions → Prop}

/-- Whether some gauge shows that so many rewrites are too few. The gauges remember their work. -/
def tooFar (frame : Frame) (s : Word) (rewrites : Nat) :
    List (Gauge view goal Holds) → Bool × List (Gauge view goal Holds)
  | [] => (false, [])
  | ⟨read, price, reader, admissible, memory⟩ :: others =>
    let (cost, memory) := memory.estimate (read frame s)
    let gauge := ⟨read, price, reader, admissible, memory⟩
    if rewrites * price < cost then (true, gauge :: others)
    else let (far, others) := tooFar frame s rewrites others; (far, gauge :: others)

theorem not_tooFar {s moves rewrites} (steps : Steps view.actions true s moves goal)
    (holds : Holds (planOf moves)) (short : (rewritesOf moves).length ≤ rewrites)
    (gauges : List (Gauge view goal Holds)) :
    (tooFar (view.frameOf (planOf moves)) s rewrites gauges).1 = false := by
  induction gauges with
  | nil => rfl
  | cons gauge others ih =>
    obtain ⟨n, paid, accepts⟩ := gauge.admissible steps holds
    have := gauge.memory.estimate_le accepts
    have := Nat.mul_le_mul_right gauge.price short
    simp only [tooFar]
    rw [if_neg (by omega), ih]

end

/-- How the evidence says to make a gauge. -/
structure Recipe where
  mirrored : Bool
  (height deposit price : Nat)
  bans : Word
  ceiling : UInt8

def Recipe.read (json : Json) : Checked Recipe := do
  let first ← json.get "first" (between 0 2)
  let bans ← json.get "bans" Json.toWord
  ensure (bans.length ≤ 4) "it follows more than 4 bans"
  return {
    mirrored := ← json.get "mirrored" Json.toBool
    height := ← json.get "height" (between 1 8)
    deposit := first
    price := first + (← json.get "last" (between (1 - first) (2 - first)))
    bans
    ceiling := (← json.get "ceiling" (between 1 127)).toUInt8 }

/-- The level, in a mirror if the recipe says so. -/
def Recipe.view (recipe : Recipe) (view : View) : View :=
  { view with mirrored := view.mirrored ^^ recipe.mirrored }

def Recipe.frame (recipe : Recipe) (frame : Frame) : Frame :=
  { frame with mirrored := frame.mirrored ^^ recipe.mirrored }

theorem Recipe.frameOf (recipe : Recipe) (view : View) (plan) :
    (recipe.view view).frameOf plan = recipe.frame (view.frameOf plan) := by
  induction plan with
  | nil => rfl
  | cons turn plan ih =>
    rw [View.frameOf, ih, View.frameOf]
    cases turn.2 <;> simp [View.across, View.image, Recipe.view, Recipe.frame]

end Checker.Guided
