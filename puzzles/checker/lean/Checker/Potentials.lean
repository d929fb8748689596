import Checker.Counts
import Checker.Orbits
import Checker.Sweep.Search
import Checker.Sweep.Steps

/-!
# Evidence from counting and search together: `potentials`

A potential weighs a word by its *pieces*: each letter, with the context of those just before it. No
image of a rewrite lowers that by more than the rate and the price of its rule. So a word can reach
the goal only if a budget pays for what some image of it weighs more. The search leaves the other
words alone, and must not meet the goal.

With a `bound`, every move is counted against the budget. Without, only those with a limit are.
-/

namespace Checker.Potentials

open Sweep

structure Cutting where
  letters : List Char
  /-- How many letters a context has. -/
  memory : Nat
  base : Nat := letters.length + 1
  contexts : Nat := base ^ memory

namespace Cutting

variable (cut : Cutting)

def piece (context : Nat) (c : Char) : Nat := context * cut.base + cut.letters.idxOf c + 1

def step (context : Nat) (c : Char) : Nat := cut.piece context c % cut.contexts

/-- The pieces that end in the letters of a word, before those that `rest` gives. -/
@[specialize]
def along (rest : Nat → List Nat) (context : Nat) : Word → List Nat
  | [] => rest context
  | c :: w => cut.piece context c :: along rest (cut.step context c) w

def blanks : (count context : Nat) → List Nat
  | 0, _ => []
  | count + 1, context => context * cut.base :: blanks count (context * cut.base % cut.contexts)

def pieces : Nat → Word → List Nat := cut.along (cut.blanks cut.memory)

theorem pieces_append (context u v) : cut.pieces context (u ++ v) =
    cut.along (fun _ => []) context u ++ cut.pieces (u.foldl cut.step context) v := by
  induction u generalizing context <;> simp_all [pieces, along]

end Cutting

structure Potential where
  weights : Array Int
  prices : List (Nat × Nat)
  rate : Nat

namespace Potential

variable (potential : Potential) (cut : Cutting) (counted : Nat → Bool)

def weigh : List Nat → Int
  | [] => 0
  | piece :: pieces => potential.weights.getD piece 0 + weigh pieces

@[simp] theorem weigh_append (a b) :
    potential.weigh (a ++ b) = potential.weigh a + potential.weigh b := by
  induction a <;> grind [weigh]

def cost (rule : Nat) : Nat :=
  if counted rule then potential.rate + surcharge potential.prices rule else 0

/-- No rest of a word weighs over `slack` more after the context `p` than after `q`. -/
def within (fuel p q : Nat) (slack : Int) : Bool :=
  if p = q then 0 ≤ slack else match fuel with
    | 0 => false
    | fuel + 1 =>
      potential.weigh (cut.pieces p []) - potential.weigh (cut.pieces q []) ≤ slack &&
      cut.letters.all fun c => within fuel (cut.step p c) (cut.step q c)
        (slack - potential.weigh [cut.piece p c] + potential.weigh [cut.piece q c])

def allows (context : Nat) (rewrite : Rewrite) : Bool :=
  potential.within cut cut.memory (rewrite.left.foldl cut.step context)
    (rewrite.right.foldl cut.step context)
    (potential.cost counted rewrite.number
      - potential.weigh (cut.along (fun _ => []) context rewrite.left)
      + potential.weigh (cut.along (fun _ => []) context rewrite.right))

/-- The most that a chain within the budget can cost. -/
def funds (budget : Budget) : Nat :=
  potential.rate * budget.moves +
    (potential.prices.map fun (rule, price) =>
      price * (budget.quotas.lookup rule).getD budget.moves).sum

/-- No derivation lowers the weight by more than it costs. -/
def Sound (rewrites : List Rewrite) : Prop :=
  ∀ s used t, Derives rewrites s used t → s ⊆ cut.letters →
    potential.weigh (cut.pieces 0 s) - potential.weigh (cut.pieces 0 t) ≤
      (used.map (potential.cost counted)).sum

variable {potential cut counted}

theorem within_sound {fuel p q slack w} (within : potential.within cut fuel p q slack)
    (known : w ⊆ cut.letters) :
    potential.weigh (cut.pieces p w) - potential.weigh (cut.pieces q w) ≤ slack := by
  fun_induction Potential.within generalizing w with
  | case1 => simp_all
  | case2 => contradiction
  | case3 p q slack _ fuel ih =>
    simp only [Bool.and_eq_true, decide_eq_true_eq, List.all_eq_true] at within
    cases w with
    | nil => exact within.1
    | cons c w =>
      rw [List.cons_subset] at known
      have := ih c (within.2 c known.1) known.2
      simp only [Cutting.pieces, Cutting.along, weigh] at this ⊢
      omega

theorem sound_of_allows {rewrites : List Rewrite}
    (named : ∀ rewrite ∈ rewrites, rewrite.right ⊆ cut.letters)
    (allowed : ∀ w ⊆ cut.letters, ∀ rewrite ∈ rewrites,
      potential.allows cut counted (w.foldl cut.step 0) rewrite) :
    potential.Sound cut counted rewrites := by
  intro s used t derives
  induction derives with
  | nil => simp
  | @cons rewrite before after _ _ mem _ ih =>
    simp only [List.append_subset] at ih ⊢
    rintro ⟨⟨ahead, -⟩, behind⟩
    have later := ih ⟨⟨ahead, named _ mem⟩, behind⟩
    have here := within_sound (allowed _ ahead _ mem) behind
    simp only [List.append_assoc, cut.pieces_append, weigh_append, List.map_cons,
      List.sum_cons] at later ⊢
    omega

theorem cost_le_funds {budget : Budget} {price} {part used : List Nat} (sub : part.Sublist used)
    (affords : budget.Affords price (used.filter counted)) :
    (part.map (potential.cost counted)).sum ≤ potential.funds budget := by
  have split : (part.map (potential.cost counted)).sum =
      potential.rate * (part.filter counted).length +
        ((part.filter counted).map (surcharge potential.prices)).sum := by
    clear sub
    induction part <;> grind [cost]
  have few := Nat.le_trans (sub.filter counted).length_le affords.moves
  rw [split]
  refine Nat.add_le_add (Nat.mul_le_mul_left _ few) (sum_surcharge_le
    (most := fun rule => (budget.quotas.lookup rule).getD budget.moves) (fun rule => ?_) _)
  cases found : budget.quotas.lookup rule with
  | none => exact Nat.le_trans List.count_le_length few
  | some quota =>
    have listed : (rule, quota) ∈ budget.quotas := by grind [List.lookup_eq_some_iff]
    exact Nat.le_trans ((sub.filter counted).count_le _) (affords.quotas _ listed)

def read (pieces rules : Nat) (json : Json) : Checked Potential := do
  let weights ← json.get "weights" (Json.toList Json.toInt)
  let prices ← json.get "prices" (Json.toList Json.toNat)
  ensure (weights.length = pieces && prices.length = rules) "a list has the wrong length"
  let rate ← json.get "rate" Json.toNat
  ensure ((rate :: prices ++ weights.map (·.natAbs)).all (· < 2 ^ 15)) "a value is out of range"
  return ⟨weights.toArray, (prices.zipIdx.filter (0 < ·.1)).map Prod.swap, rate⟩

end Potential

/-- A test that holds only of words from which no chain within the budget leads to the goal. -/
structure Pruning (game : Game) (goal : Word) (counted : Nat → Bool) where
  drops : Word → Budget → Bool
  sound : ∀ {s used budget price}, game.Chain s used goal → game.Allows used →
    budget.Affords price (used.filter counted) → ¬ drops s budget

def Pruning.of (game : Game) (goal : Word) (counted : Nat → Bool) (cut : Cutting)
    (potentials : List Potential) : Checked (Pruning game goal counted) := do
  let ⟨(turns, name), absorbs⟩ ← Orbits.view game [] false
  let ⟨rewrites, complete⟩ ← Orbits.images turns (Orbits.sides game name)
  let ⟨contexts, reached⟩ ← overWords cut.letters cut.step [0]
  let ⟨named⟩ ← require (∀ rewrite ∈ rewrites, rewrite.right ⊆ cut.letters) "a letter is unknown"
  let ⟨allowed⟩ ← require (∀ potential ∈ potentials, ∀ context ∈ contexts, ∀ rewrite ∈ rewrites,
    potential.allows cut counted context rewrite)
    "a move lowers a weight by more than its rate and price"
  let weighed := potentials.map fun p => (p, p.weigh (cut.pieces 0 (goal.map name)))
  let isHeavy (budget : Budget) (w : Word) : Bool :=
    let pieces := cut.pieces 0 w
    decide (w ⊆ cut.letters) && weighed.any fun (p, least) => p.funds budget < p.weigh pieces - least
  return {
    drops := fun s budget => match Orbits.images turns [⟨0, s.map name, []⟩] with
      | .ok images => images.1.all (isHeavy budget ·.left)
      | .error _ => false
    sound := fun {s _ budget _} chain allows affords drops => by
      obtain ⟨made, sub, _, derives, fewer⟩ := Orbits.turns_first absorbs complete chain allows
      split at drops
      next images _ =>
        have heavy := List.all_eq_true.1 drops _ (images.2 _ (List.mem_singleton_self _) made sub)
        simp only [isHeavy, weighed, Bool.and_eq_true, decide_eq_true_eq, List.any_map,
          List.any_eq_true, Function.comp] at heavy
        obtain ⟨known, potential, mem, heavy⟩ := heavy
        have light := Potential.sound_of_allows named
          (fun w known => allowed _ mem _ (reached 0 (by simp) w known)) _ _ _ derives known
        have := potential.cost_le_funds fewer affords
        dsimp only at light
        omega
      · contradiction }

variable {game : Game} {goal : Word} {counted : Nat → Bool}

/-- Words are packed into strings, which take less memory. -/
def Pruning.expand (pruning : Pruning game goal counted) (rules : List (Rule × Nat))
    (longest : Option Nat) : Expand String Unit := fun _ packed budget =>
  let s := packed.toList
  (·, ()) <|
    if s = goal then none
    else if pruning.drops s budget then some []
    else if longest.any (· < s.length) then none
    else some <| rules.flatMap fun (rule, number) =>
      (if counted number then budget.spend (fun _ => 0) number else some budget).elim [] fun left =>
        (rule.action.neighbours game.leftmost true s).map (.ofList ·, left)

theorem Pruning.not_seen {pruning : Pruning game goal counted} {longest Seen s used t}
    (closed : Closed (pruning.expand game.usable longest) (fun _ => 0) Seen)
    (chain : game.Chain s used t) (ends : t = goal) (allows : game.Allows used) :
    ¬ Seen (.ofList s) (used.filter counted) := by
  intro seen
  induction chain with
  | nil =>
    obtain ⟨_, _, _, -, found, -⟩ := closed _ _ seen
    simp [expand, ends] at found
  | @cons s number next used _ move rest ih =>
    obtain ⟨_, budget, nexts, affords, found, leads⟩ := closed _ _ seen
    have near := pruning.sound (ends ▸ rest.cons move) allows affords
    obtain ⟨rule, listed, turns⟩ := move
    obtain ⟨left, spent, still⟩ : ∃ left : Budget,
        (if counted number then budget.spend (fun _ => 0) number else some budget) = some left ∧
        left.Affords (fun _ => 0) (used.filter counted) := by
      rw [List.filter_cons] at affords
      split at affords
      next is_counted => simpa [is_counted] using affords.spend
      next is_free => simpa [is_free] using affords
    refine ih ends allows.tail (leads (.ofList next, left) ?_ _ still)
    simp only [expand, String.toList_ofList, if_neg near] at found
    split at found <;> try split at found
    all_goals cases found
    refine List.mem_flatMap.2 ⟨_, Game.mem_usable listed allows, ?_⟩
    simpa [spent] using ⟨_, Action.Steps.mem_neighbours (forward := true) turns, rfl⟩

/-- No chain has at most so many moves that are counted. -/
def refute (game : Game) (start goal : Word) (counted : Nat → Bool) (cut : Cutting)
    (potentials : List Potential) (limited : List Nat) (moves : Nat) (longest : Option Nat) :
    Checked (PLift (∀ used, game.Chain start used goal → game.Allows used →
      moves < (used.filter counted).length)) := do
  let pruning ← Pruning.of game goal counted cut potentials
  let quotas := limited.filterMap fun n => (game.rules[n]?.bind (·.limit)).map (n, ·)
  let ⟨runs_out⟩ ← require
    (exhausts (pruning.expand game.usable longest) () [.ofList start] ⟨moves, 0, quotas⟩)
    "the search does not run out"
  return ⟨fun used chain allows => Nat.lt_of_not_le fun short => by
    have affords : Budget.Affords ⟨moves, 0, quotas⟩ (fun _ => 0) (used.filter counted) := by
      refine ⟨short, by simp [List.map_const'], fun quota listed => ?_⟩
      simp only [quotas, List.mem_filterMap, Option.map_eq_some_iff,
        Option.bind_eq_some_iff] at listed
      obtain ⟨n, -, limit, ⟨rule, found, has⟩, rfl⟩ := listed
      exact allows.of_sublist List.filter_sublist _ _ _ found has
    obtain ⟨_, closed, seen⟩ := exists_closed runs_out (List.mem_singleton_self _) affords
    exact Pruning.not_seen closed chain rfl allows seen⟩

def checkForwards : KindOnWords := fun game start goal json => do
  let span ← json.get "span" (between 2 4)
  let letters := Level.alphabet ⟨game, .word start, .word goal⟩
  let cut : Cutting := { letters, memory := span - 1 }
  let potentials ← json.get "potentials"
    (Json.toList (Potential.read (cut.base ^ span) game.rules.length))
  let limited := (game.usable.filter (·.1.limit.any (· ≤ 65535))).map (·.2)
  ensure (potentials.all (·.prices.all (·.1 ∈ limited))) "a rule without a limit has a price"
  match ← json.get? "bound" (between 1 65535) with
  | some bound =>
    let ⟨more⟩ ← refute game start goal (fun _ => true) cut potentials limited (bound - 1) none
    return ⟨some bound, fun used chain allows => Bound.admits_some.2 <| Nat.le_of_pred_lt <|
      Nat.lt_of_lt_of_le (more used chain allows) (List.length_filter_le ..)⟩
  | none =>
    ensure (potentials.all (·.rate = 0)) "a rate is not 0"
    let group ← Group.of game limited
    let ⟨more⟩ ← refute game start goal (· ∈ group.numbers) cut potentials limited group.room
      (← json.get "longest" (between 0 (2 ^ 32 - 1)))
    return ⟨none, fun used chain allows => absurd (more used chain allows) <|
      Nat.not_lt.2 (List.countP_eq_length_filter ▸ group.fits used allows)⟩

/-- Each rule is turned round, and matches anywhere. -/
def undone (game : Game) : Game :=
  ⟨game.rules.map fun rule => { rule with action := (undo (0, rule.action)).2 }, false⟩

theorem undone_chain {s used t} (chain : game.Chain s used t) :
    (undone game).Chain t used.reverse s := by
  induction chain with
  | nil => exact .nil _
  | cons move _ ih =>
    obtain ⟨rule, found, turns⟩ := move
    rw [List.reverse_cons]
    exact ih.append (.cons ⟨{ rule with action := (undo (0, rule.action)).2 },
      by simp [undone, found], undo_turns (move := (0, rule.action)) turns⟩ (.nil _))

def check : KindOnWords := fun game start goal json => do
  if ← json.get "direction" Json.toDirection then checkForwards game start goal json else
  let ⟨bound, needs⟩ ← checkForwards (undone game) goal start json
  return ⟨bound, fun used chain allows => by
    refine used.length_reverse ▸ needs _ (undone_chain chain) fun number _ limit found has => ?_
    simp only [undone, List.getElem?_map, Option.map_eq_some_iff] at found
    obtain ⟨rule, found, rfl⟩ := found
    simpa using allows number rule limit found has⟩

end Checker.Potentials
