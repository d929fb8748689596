import Checker.Statement

/-!
# What a chain that is too short can still spend

Each use of a rule has a *price*: what a table charges for a move, and for a scarce rule some more.
A chain within the limits cannot pay more than all its moves and all uses of scarce rules are worth.
-/

namespace Checker.Sweep

structure Budget where
  moves : Nat
  funds : Nat
  /-- Rules, each with the uses that it has left. -/
  quotas : List (Nat × Nat)

namespace Budget

variable {price : Nat → Nat} {budget other : Budget} {used : List Nat}

structure Affords (budget : Budget) (price : Nat → Nat) (used : List Nat) : Prop where
  moves : used.length ≤ budget.moves
  funds : (used.map price).sum ≤ budget.funds
  quotas : ∀ quota ∈ budget.quotas, used.count quota.1 ≤ quota.2

theorem Affords.perm {reordered} (affords : budget.Affords price used)
    (order : used.Perm reordered) : budget.Affords price reordered :=
  ⟨order.length_eq ▸ affords.moves, (order.map price).sum_nat ▸ affords.funds,
    fun quota listed => order.count_eq _ ▸ affords.quotas quota listed⟩

def spend (budget : Budget) (price : Nat → Nat) (rule : Nat) : Option Budget :=
  if budget.moves = 0 ∨ budget.funds < price rule ∨ (rule, 0) ∈ budget.quotas then none
  else some ⟨budget.moves - 1, budget.funds - price rule,
    budget.quotas.map fun quota => if quota.1 = rule then (rule, quota.2 - 1) else quota⟩

theorem Affords.spend {rule} (affords : budget.Affords price (rule :: used)) :
    ∃ rest, budget.spend price rule = some rest ∧ rest.Affords price used := by
  obtain ⟨moves, funds, quotas⟩ := affords
  simp only [List.length_cons, List.map_cons, List.sum_cons] at moves funds
  have spare : (rule, 0) ∉ budget.quotas := fun listed => by simpa using quotas _ listed
  refine ⟨_, if_neg (by grind), by grind, by grind, List.forall_mem_map.mpr fun quota listed => ?_⟩
  have := quotas quota listed
  grind

def covers (budget other : Budget) : Bool :=
  other.moves ≤ budget.moves && other.funds ≤ budget.funds && go budget.quotas other.quotas
where
  go : List (Nat × Nat) → List (Nat × Nat) → Bool
    | [], _ => true
    | _ :: _, [] => false
    | more :: mores, less :: lesses => less.2 ≤ more.2 && less.1 = more.1 && go mores lesses

theorem Affords.of_covers (affords : other.Affords price used) (more : budget.covers other) :
    budget.Affords price used := by
  simp only [Budget.covers, Bool.and_eq_true, decide_eq_true_eq] at more
  refine ⟨Nat.le_trans affords.moves more.1.1, Nat.le_trans affords.funds more.1.2, ?_⟩
  have := And.intro affords.quotas more.2
  generalize budget.quotas = mores, other.quotas = lesses at this
  fun_induction covers.go mores lesses with
  | case1 | case2 => simp_all
  | case3 _ _ _ _ ih =>
    simp only [List.forall_mem_cons, Bool.and_eq_true, decide_eq_true_eq] at this ⊢
    exact ⟨by grind, ih ⟨this.1.2, this.2.2⟩⟩

end Budget

/-- `surcharges` has rules, each with what it costs on top. -/
def surcharge (surcharges : List (Nat × Nat)) (rule : Nat) : Nat :=
  surcharges.foldr (fun entry sum => (if entry.1 = rule then entry.2 else 0) + sum) 0

/-- How often a chain of at most `moves` moves can use the rule. -/
def mostUses (game : Game) (moves rule : Nat) : Nat :=
  min moves ((game.rules[rule]?.bind (·.limit)).getD moves)

def mostSurcharge (game : Game) (moves : Nat) (surcharges : List (Nat × Nat)) : Nat :=
  (surcharges.map fun entry => entry.2 * mostUses game moves entry.1).sum

variable {game : Game} {used : List Nat} {moves : Nat}

theorem count_le_mostUses (allows : game.Allows used) (short : used.length ≤ moves) (rule) :
    used.count rule ≤ mostUses game moves rule := by
  have := List.count_le_length (a := rule) (l := used)
  unfold mostUses
  cases limited : game.rules[rule]?.bind (·.limit) with
  | none => grind
  | some limit =>
    obtain ⟨_, found, has⟩ := Option.bind_eq_some_iff.mp limited
    have := allows _ _ _ found has
    grind

theorem sum_surcharge_le {most : Nat → Nat} (few : ∀ rule, used.count rule ≤ most rule)
    (surcharges) : (used.map (surcharge surcharges)).sum ≤
      (surcharges.map fun entry => entry.2 * most entry.1).sum := by
  induction surcharges with
  | nil => simp +unfoldPartialApp [surcharge, List.map_const']
  | cons entry rest ih =>
    have split (used : List Nat) : (used.map (surcharge (entry :: rest))).sum =
        entry.2 * used.count entry.1 + (used.map (surcharge rest)).sum := by
      induction used <;> grind [surcharge]
    have := Nat.mul_le_mul_left entry.2 (few entry.1)
    grind

/-- A table counts half moves. -/
def priceOf (surcharges : List (Nat × Nat)) (rule : Nat) : Nat := 2 + surcharge surcharges rule

def Budget.initial (game : Game) (moves : Nat) (surcharges : List (Nat × Nat)) : Budget where
  moves
  funds := 2 * moves + mostSurcharge game moves surcharges
  quotas := (List.range game.rules.length).map (fun rule => (rule, mostUses game moves rule))
    |>.filter (·.2 < moves)

theorem Budget.initial_affords (allows : game.Allows used) (short : used.length ≤ moves)
    (surcharges) : (initial game moves surcharges).Affords (priceOf surcharges) used := by
  refine ⟨short, ?_, fun quota listed => ?_⟩
  · have split (used : List Nat) : (used.map (priceOf surcharges)).sum =
        2 * used.length + (used.map (surcharge surcharges)).sum := by
      induction used <;> grind [priceOf]
    have := sum_surcharge_le (count_le_mostUses allows short) surcharges
    grind [initial, mostSurcharge]
  · obtain ⟨rule, _, rfl⟩ := List.mem_map.mp (List.mem_filter.mp listed).1
    exact count_le_mostUses allows short rule

end Checker.Sweep
