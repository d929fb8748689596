import Checker.States

/-!
# Evidence from search

`depths`, `closure` and `tested-strings` say how far to grow the sides of `States.lean`. `layers`
and `closed-set` list their states. Every bound comes from `Side.avoids`: the order of growth, and
the tests on the way that end a false check early, need no proof.
-/

namespace Checker.Depths

open Search

variable {search : Search} {forward : Bool}

def readTracked (level : Level) (evidence : Json) : Checked (Tracked level.game) := do
  let numbers ← evidence.get "tracked" (Json.toList Json.toNat)
  Tracked.of level.game (numbers.map ([·]))

def growApart (side : search.Side forward) (target : search.Target !forward) :
    Checked (search.Side forward) := do
  let side := side.grow
  ensure (!side.frontier.any target.meets) "the two sides meet"
  return side

/-- Grow one side by so many layers, or until it runs out. -/
def alone (side : search.Side forward) : Nat → Checked (search.Side forward)
  | 0 => pure side
  | layers + 1 => do
    if side.frontier.isEmpty then pure side else alone (← growApart side (search.origin _)) layers

def fromOneEnd (search : Search) (forward : Bool) (layers : Nat) (further : Bool) :
    Checked { bound // search.level.Needs bound } := do
  (← alone (← Side.first search forward) layers).avoids (search.origin _) further

/-- Grow the sides by `a` and `b` layers, the smaller first. -/
def fromBothEnds (ahead : search.Side true) (behind : search.Side false) (a b : Nat) :
    Checked { bound // search.level.Needs bound } := do
  if ahead.frontier.isEmpty then ahead.avoids behind.target false
  else if behind.frontier.isEmpty then behind.avoids ahead.target false
  else if b = 0 ∧ a ≤ 1 then ahead.avoids behind.target (a == 1)
  else if a = 0 ∧ b = 1 then behind.avoids ahead.target true
  else if _ : 0 < a ∧ (b = 0 ∨ ahead.frontier.length ≤ behind.frontier.length) then
    fromBothEnds (← growApart ahead behind.target) behind (a - 1) b
  else if _ : 0 < b then fromBothEnds ahead (← growApart behind ahead.target) a (b - 1)
  else ahead.avoids behind.target false
termination_by a + b

/-- What a search of finite depth claims, even if it ran out of states. -/
def atMost {level : Level} (claim : Nat) :
    { bound // level.Needs bound } → { bound // level.Needs bound }
  | ⟨none, needs⟩ => ⟨some claim, fun n solved => by simpa using needs n solved⟩
  | proved => proved

def endsApart (level : Level) : Checked { bound // level.Needs bound } := do
  let ⟨apart⟩ ← level.start.apart level.goal level.alphabet
  return ⟨some 1, fun n solved => by
    obtain ⟨used, w, reaches, goal, rfl⟩ := solved.reaches true
    cases reaches with
    | origin start known => exact (apart w start known goal).elim
    | step => simp⟩

def check : Kind := fun level evidence => do
  let search := { level, tracked := ← readTracked level evidence : Search }
  let a ← evidence.get "forward" Json.toNat
  let b ← evidence.get "backward" Json.toNat
  atMost (a + b + 1) <$> match a, b with
    | 0, 0 => endsApart level
    | a + 1, 0 => fromOneEnd search true a true
    | 0, b + 1 => fromOneEnd search false b true
    | a, b => do fromBothEnds (← Side.first search true) (← Side.first search false) a b

def checkClosure : Kind := fun level evidence => do
  let search := { level, tracked := ← readTracked level evidence : Search }
  let forward ← evidence.get "direction" Json.toDirection
  let proved ← fromOneEnd search forward (← evidence.get "depth" Json.toNat) false
  ensure proved.1.isNone "the layers go on beyond the depth"
  return proved

def checkTestedStrings : Kind := fun level evidence => do
  let limited := (level.game.usable.filter (·.1.limit.isSome)).map ([·.2])
  let search := { level, tracked := ← Tracked.of level.game limited : Search }
  let forward ← evidence.get "direction" Json.toDirection
  let origins ← evidence.get "origins" (Json.toList Json.toWord)
  let side ← Side.first search forward
  let listed := Std.HashSet.ofList (origins.map String.ofList)
  ensure (side.frontier.all (listed.contains ·.1)) "the search leaves out some of its origins"
  (← alone side (← evidence.get "steps" Json.toNat)).avoids (search.origin _) false

def readStates (search : Search) : Json → Checked (List State) :=
  Json.toList (Json.toPair Json.toStr search.tracked.readCounts)

def readLayers (search : Search) (forward : Bool) (json : Json) :
    Checked (search.Side forward) := do
  let first :: layers ← json.toList (readStates search) | reject "a side has no layers"
  layers.foldlM Side.growBy (← Side.first search forward first)

def checkLayers : Kind := fun level evidence => do
  let search := { level, tracked := ← readTracked level evidence : Search }
  let ahead ← evidence.get "forward" (readLayers search true)
  let behind ← evidence.get "backward" (readLayers search false)
  atMost (ahead.depth + behind.depth + 1) <$> ahead.avoids behind.target false

def checkClosedSet : Kind := fun level evidence => do
  let search := { level, tracked := ← readTracked level evidence : Search }
  let forward ← evidence.get "direction" Json.toDirection
  let side ← Side.first search forward (← evidence.get "states" (readStates search))
  (← side.growBy []).avoids (search.origin _) false

end Checker.Depths
