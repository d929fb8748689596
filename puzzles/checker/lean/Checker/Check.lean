import Checker.Reading
import Checker.Chains
import Checker.Automaton
import Checker.Depths
import Checker.EndWeights
import Checker.Guided
import Checker.Inversions
import Checker.LengthBound
import Checker.NormalForms
import Checker.Potentials
import Checker.Scores
import Checker.Sweep
import Checker.Weights

/-!
# The check of a whole certificate, and the theorem that whatever it accepts is true
-/

namespace Checker

def KindOnWords.toKind (kind : KindOnWords) : Kind
  | ⟨game, .word start, .word goal⟩, evidence => do
    let ⟨bound, needs⟩ ← kind game start goal evidence
    return ⟨bound, fun _ ⟨_, used, _, hs, _, ht, chain, allows, length⟩ =>
      length ▸ needs used (hs ▸ ht ▸ chain) allows⟩
  | _, _ => reject "evidence of this kind says nothing of patterns"

def kinds : List (String × Kind) := [
  ("depths", Depths.check),
  ("closure", Depths.checkClosure),
  ("tested-strings", Depths.checkTestedStrings),
  ("layers", Depths.checkLayers),
  ("closed-set", Depths.checkClosedSet),
  ("sweep", Sweep.check.toKind),
  ("guided", Guided.check.toKind),
  ("potentials", Potentials.check.toKind),
  ("automaton", Automaton.check),
  ("regular-layers", Automaton.checkLayers),
  ("end-weights", EndWeights.check),
  ("inversions", Inversions.check.toKind),
  ("normal-forms", NormalForms.check.toKind),
  ("scores", Scores.check),
  ("weights", Weights.check.toKind),
]

def checkKind : Kind := fun level evidence => do
  let name ← evidence.get "kind" Json.toStr
  let some kind := kinds.lookup name | throw (.untaken s!"evidence of the kind {name.quote}")
  kind level evidence

def checkOnWords : KindOnWords := fun game start goal evidence => do
  let ⟨bound, needs⟩ ← checkKind ⟨game, .word start, .word goal⟩ evidence
  return ⟨bound, fun used chain allows => needs _
    ⟨start, used, goal, rfl, by simp [Level.letters, Pattern.letters], rfl, chain, allows, rfl⟩⟩

def checkEvidence : Kind := fun level evidence => do
  if evidence matches .null then return ⟨some 0, by simp [Level.Needs]⟩
  if evidence.find? "kind" == some (.string "length-bound") then
    (LengthBound.check checkOnWords).toKind level evidence
  else checkKind level evidence

def tooWeak (bound : Nat) := s!"the evidence shows only that no chain has fewer than {bound} moves"

/-- No chain has fewer than `least` moves. -/
def checkBound (level : Level) (certificate : Json) (least : Nat) :
    Checked (PLift (∀ n, level.SolvedIn n → least ≤ n)) := do
  match ← checkEvidence level (← certificate.get "evidence" pure) with
  | ⟨none, needs⟩ => return ⟨fun n solved => by simpa using needs n solved⟩
  | ⟨some bound, needs⟩ =>
    let ⟨enough⟩ ← require (least ≤ bound) (tooWeak bound)
    return ⟨fun n solved => Nat.le_trans enough (by simpa using needs n solved)⟩

def prove (certificate : Json) (level : Level) :
    (verdict : Verdict) → Checked (PLift (verdict.Holds level))
  | .shortest steps =>
    return ⟨(← checkChain level certificate steps).down, (← checkBound level certificate _).down⟩
  | .solvable steps _ =>
    return ⟨(← checkChain level certificate steps).down, (← checkBound level certificate _).down⟩
  | .bounded maxSteps => checkBound level certificate (maxSteps + 1)
  | .unsolvable => do
    match ← checkEvidence level (← certificate.get "evidence" pure) with
    | ⟨none, needs⟩ => return ⟨fun n solved => by simpa using needs n solved⟩
    | ⟨some bound, _⟩ => reject (tooWeak bound)

def check (certificate : Json) : Checked Verdict :=
  match readClaim certificate with
  | .error failure => .error failure
  | .ok (level, verdict) =>
    match prove certificate level verdict with
    | .error failure => .error failure
    | .ok _ => .ok verdict

/-- **The theorem.** If `check` accepts, then its verdict is the certificate's, and is true of the
certificate's level. -/
theorem check_sound {certificate : Json} {verdict : Verdict}
    (accepted : check certificate = .ok verdict) :
    ∃ level, readClaim certificate = .ok (level, verdict) ∧ verdict.Holds level := by
  unfold check at accepted
  split at accepted
  · cases accepted
  next level _ claim =>
    split at accepted <;> cases accepted
    next proof _ => exact ⟨level, claim, proof.down⟩

end Checker
