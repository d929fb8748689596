import Checker.Moves
import Checker.Patterns

/-!
# A certificate's chain

Each move is played at its place, and must give the next string.
-/

namespace Checker

def Action.play (leftmost : Bool) (s : Word) (position : Json) :
    (action : Action) → Checked { t // action.Turns leftmost s t }
  | .rewrite left right => do
    let place ← position.toNat
    let (before, after) := (s.take place, s.drop (place + left.length))
    let ⟨fits⟩ ← require (s = before ++ left ++ after ∧ before.length = place ∧
      (leftmost → absentBefore left before.length s)) "a rule does not apply at its position"
    return ⟨before ++ right ++ after, before, after, fits.1, rfl, fun first =>
      (absentBefore_iff (by rw [fits.1]; simp)).1 (fits.2.2 first)⟩
  | .reverse => noPosition *> pure ⟨_, rfl⟩
  | .swap _ _ => noPosition *> pure ⟨_, rfl⟩
where noPosition := ensure (position matches .null) "a reversal or a swap has a position"

/-- Continue a chain from `first` by these moves, which must give these strings. -/
def Game.play (game : Game) (first : Word) (s : Word) (done : List Nat)
    (chain : game.Chain first done.reverse s) :
    List Json → List String → Checked { end' : List Nat × Word // game.Chain first end'.1 end'.2 }
  | [], [] => pure ⟨(done.reverse, s), chain⟩
  | move :: moves, next :: strings => do
    let number ← move.get "rule" Json.toNat
    match found : game.rules[number]? with
    | none => reject "a move uses a rule that does not exist"
    | some rule =>
      let ⟨t, turns⟩ ← rule.action.play game.leftmost s (← move.get "position" pure)
      ensure (String.ofList t == next) "the chain is not what the moves give"
      game.play first t (number :: done)
        (List.reverse_cons ▸ chain.append (.cons ⟨rule, found, turns⟩ (.nil t))) moves strings
  | _, _ => reject "the chain is not what the moves give"

def checkChain (level : Level) (certificate : Json) (steps : Nat) :
    Checked (PLift (level.SolvedIn steps)) := do
  let first :: strings ← certificate.get "chain" (Json.toList Json.toStr)
    | reject "the chain is empty"
  let s := first.toList
  let moves ← certificate.get "moves" (Json.toList pure)
  let ⟨(used, t), chain⟩ ← level.game.play s s [] (.nil s) moves strings
  let letters := level.alphabet
  let ⟨start⟩ ← require (level.start.Matches s ∧ ∀ c ∈ s, c ∈ letters)
    "the chain does not begin on the start"
  let ⟨goal⟩ ← require (level.goal.Matches t) "the chain does not end on the goal"
  let ⟨limits⟩ ←
    require (∀ r ∈ level.game.rules.zipIdx, ∀ limit ∈ r.1.limit, used.count r.2 ≤ limit)
    "the chain takes a rule over its limit"
  let ⟨length⟩ ← require (used.length = steps) "\"steps\" is not the number of moves"
  return ⟨s, used, t, start.1, fun c mem => Level.mem_alphabet.1 (start.2 c mem), goal, chain,
    fun number rule limit found =>
      limits (rule, number) (List.mem_zipIdx_iff_getElem?.2 found) limit,
    length⟩

end Checker
