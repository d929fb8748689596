/-!
# JSON, read strictly

Lean's own reader lets the last of two equal keys win, where a person could see the first.
-/

namespace Checker

inductive Failure
  /-- The certificate proves nothing. -/
  | rejected (why : String)
  /-- It may be right, but holds something that this checker does not take. -/
  | untaken (what : String)

abbrev Checked := Except Failure

def reject {α} (why : String) : Checked α := .error (.rejected why)

/-- Go on only if `fact` holds, and with its proof: `let ⟨proof⟩ ← require fact "…"`. -/
@[macro_inline]
def require (fact : Prop) [Decidable fact] (why : String) : Checked (PLift fact) :=
  if proof : fact then .ok ⟨proof⟩ else reject why

/-- The same, where no proof is needed. -/
@[macro_inline]
def ensure (fact : Bool) (why : String) : Checked Unit :=
  if fact then .ok () else reject why

inductive Json
  | null
  | bool (value : Bool)
  | int (value : Int)
  /-- A number with a point or an exponent. No claim holds one. -/
  | fraction
  | string (value : String)
  | list (items : List Json)
  | object (fields : List (String × Json))
  deriving Inhabited, BEq

namespace Json

def toBool : Json → Checked Bool
  | .bool value => pure value
  | _ => reject "a value is not true or false"

def toInt : Json → Checked Int
  | .int value => pure value
  | _ => reject "a value is not a whole number"

def toNat : Json → Checked Nat
  | .int (.ofNat value) => pure value
  | _ => reject "a value is not a whole number from 0 up"

def toStr : Json → Checked String
  | .string value => pure value
  | _ => reject "a value is not a string"

def toWord (json : Json) : Checked (List Char) := String.toList <$> json.toStr

def toList {α} (item : Json → Checked α) : Json → Checked (List α)
  | .list items => items.mapM item
  | _ => reject "a value is not a list"

def toPair {α β : Type} (first : Json → Checked α) (second : Json → Checked β) :
    Json → Checked (α × β)
  | .list [a, b] => return (← first a, ← second b)
  | _ => reject "a value is not a list of two"

def toFields : Json → Checked (List (String × Json))
  | .object fields => pure fields
  | _ => reject "a value is not an object"

def find? (key : String) : Json → Option Json
  | .object fields => fields.lookup key
  | _ => none

/-- The value of `key`, as `read` takes it: `json.get "depth" toNat`. -/
def get {α} (json : Json) (key : String) (read : Json → Checked α) : Checked α :=
  match json.find? key with
  | none => reject s!"\"{key}\" is missing"
  | some value => match read value with
    | .error (.rejected why) => reject s!"in \"{key}\", {why}"
    | result => result

def get? {α} (json : Json) (key : String) (read : Json → Checked α) : Checked (Option α) :=
  if (json.find? key).isSome then some <$> json.get key read else pure none

/-- Whole numbers by name. A name that is not listed has 0. -/
def toWeights (json : Json) : Checked (List Char → Int) := do
  let weights ← (← json.toFields).mapM fun (name, weight) => return (name.toList, ← weight.toInt)
  return fun name => (weights.lookup name).getD 0

end Json
end Checker
