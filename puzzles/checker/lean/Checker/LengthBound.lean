import Checker.EndWeights

/-!
# Evidence `length-bound`: if there is a chain, there is one of at most `max_steps` moves

Every rewrite without a limit loses weight, or changes nothing and can be left out. Together they
lose at most the start's weight, less the goal's, plus what the limited rewrites can add. That
bounds their number. Other evidence, the `refutation`, then rules out every chain that is so short.
-/

namespace Checker.LengthBound

def isIdle : Action → Bool
  | .rewrite left right => left == right
  | _ => false

/-- Each move that is kept loses `least`, or its `price` makes up for it. -/
theorem without_idle {game : Game} (scale : LetterWeights game) {least : Nat} {price : Rule → Nat}
    (loses : ∀ rule ∈ game.usable,
      isIdle rule.1.action ∨ least + rule.1.action.gain scale.weight ≤ price rule.1)
    {s used t} (chain : game.Chain s used t) (allows : game.Allows used) :
    ∃ kept, kept.Sublist used ∧ game.Chain s kept t ∧
      least * kept.length + weigh scale.weight t ≤
        weigh scale.weight s + game.spent price kept := by
  induction chain with
  | nil s => exact ⟨[], .slnil, .nil s, by simp; omega⟩
  | cons move _ ih =>
    obtain ⟨kept, sub, chain, bound⟩ := ih allows.tail
    have ⟨⟨action, _⟩, found, turns⟩ := move
    have usable := Game.mem_usable found allows
    obtain idle | paid := loses _ usable
    · obtain ⟨left, right⟩ | _ | _ := action <;>
        simp only [isIdle, beq_iff_eq, reduceCtorEq] at idle
      obtain ⟨_, _, rfl, rfl, -⟩ := idle ▸ turns
      exact ⟨kept, sub.cons _, chain, bound⟩
    · have := And.intro (scale.gains _ usable _ _ turns) (Game.spent_cons price kept usable)
      refine ⟨_, sub.cons_cons _, .cons move chain, ?_⟩
      simp only [List.length_cons, Int.natCast_succ, Int.mul_add] at *
      omega

def check (refute : KindOnWords) : KindOnWords := fun game start goal evidence => do
  let scale ← evidence.get "weights" (LetterWeights.ofJson game)
  let most ← evidence.get "max_steps" Json.toNat
  let free := game.usable.filter fun (rule, _) => rule.limit.isNone && !isIdle rule.action
  if free.any (!·.1.action matches .rewrite ..) then
    throw (.untaken "a length bound with a reversal or a swap that has no limit")
  let gain (rule : Rule) := rule.action.gain scale.weight
  let toLose := weigh scale.weight start - weigh scale.weight goal
  -- Where every rule has a limit, any number above all that can be lost will do.
  let least :=
    ((free.map (-gain ·.1)).min?.getD (toLose.toNat + game.purse (gain · |>.toNat) + 1)).toNat
  let price (rule : Rule) := if rule.limit.isSome then least + (gain rule).toNat else 0
  let ⟨loses⟩ ← require (0 < least ∧ ∀ rule ∈ game.usable,
    isIdle rule.1.action ∨ least + gain rule.1 ≤ price rule.1)
      "a rule has no limit and loses no weight"
  let ⟨short⟩ ← require (toLose + game.purse price < least * (most + 1))
    "the weights allow longer chains than it says"
  let ⟨bound, needs⟩ ← refute game start goal (← evidence.get "refutation" pure)
  let ⟨beyond⟩ ← require (∀ n ∈ bound, most < n) "not every length up to the bound is refuted"
  return ⟨none, fun used chain allows => by
    obtain ⟨kept, sub, chain, lost⟩ := without_idle scale loses.2 chain allows
    have allows := allows.of_sublist sub
    obtain ⟨n, rfl, long⟩ := needs kept chain allows
    have spent := Game.spent_le (price := price) allows (by simp +contextual [price])
    have long : (most + 1 : Int) ≤ kept.length := by have := beyond n rfl; omega
    have := Int.mul_le_mul_of_nonneg_left long (Int.natCast_nonneg least)
    omega⟩

end Checker.LengthBound
