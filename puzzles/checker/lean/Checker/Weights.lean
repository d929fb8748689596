import Checker.Orbits

/-!
# Evidence `weights`: no numbers of rule uses turn the start's counts into the goal's

An *unknown* is a kind of move: a rewrite and, if pairs are counted, its two neighbours. Under any
weights of letters and pairs, the gains of a chain's moves add up to the gap between its ends. Its
moves also keep some *caps*: the limits, their number if that is bounded, and the splits made so
far. A proof is a tree that splits the possible chains into cases, and weighs each case to nonsense.
-/

namespace Checker.Weights

/-- A letter; or `none` for an end of the word, and for every letter if pairs are not counted. -/
abbrev Neighbour := Option Char

structure Scale where
  letter : Char → Int
  pair : Neighbour → Neighbour → Int

/-- The weight of a piece between two neighbours. -/
def Scale.weigh (scale : Scale) (near : Char → Neighbour) (before after : Neighbour) : Word → Int
  | [] => scale.pair before after
  | c :: w => scale.letter c + scale.pair before (near c) + scale.weigh near (near c) after w

/-- What a replacement gains depends only on its two neighbours. -/
theorem gain_is_local (near : Char → Neighbour) (before after : Word) (x : Neighbour) :
    ∃ x' ∈ x :: before.map near, ∃ y' ∈ none :: after.map near,
      ∀ (scale : Scale) (left right : Word),
      scale.weigh near x none (before ++ right ++ after) -
          scale.weigh near x none (before ++ left ++ after) =
        scale.weigh near x' y' right - scale.weigh near x' y' left := by
  induction before generalizing x with
  | cons c before ih =>
    obtain ⟨x', mem, y', memY, h⟩ := ih (near c)
    refine ⟨x', List.mem_cons_of_mem _ mem, y', memY, fun scale left right => ?_⟩
    have := h scale left right
    simp only [List.cons_append, Scale.weigh]
    omega
  | nil =>
    cases after with
    | nil => exact ⟨x, by simp, none, by simp, by simp⟩
    | cons c after =>
      refine ⟨x, by simp, near c, by simp, fun scale left right => ?_⟩
      have split (w x) : scale.weigh near x none (w ++ c :: after) =
          scale.weigh near x (near c) w + scale.letter c +
            scale.weigh near (near c) none after := by
        induction w generalizing x <;>
          simp only [List.nil_append, List.cons_append, Scale.weigh, *] <;> omega
      simp only [List.nil_append, split]
      omega

structure Move where
  rewrite : Rewrite
  before : Neighbour
  after : Neighbour

/-- A kind of move, with its number. -/
abbrev Unknown := Move × Nat

def unknowns (rewrites : List Rewrite) (neighbours : List Neighbour) : List Unknown :=
  List.zipIdx <| rewrites.flatMap fun r => neighbours.flatMap fun x => neighbours.map (⟨r, x, ·⟩)

def Scale.gain (scale : Scale) (near : Char → Neighbour) (unknown : Unknown) : Int :=
  let ⟨rewrite, before, after⟩ := unknown.1
  scale.weigh near before after rewrite.right - scale.weigh near before after rewrite.left

def total (form : Unknown → Int) (moves : List Unknown) : Int := (moves.map form).sum

@[simp] theorem total_nil {form} : total form [] = 0 := rfl
@[simp] theorem total_cons {form u moves} : total form (u :: moves) = form u + total form moves :=
  rfl

structure Case where
  near : Char → Neighbour
  unknowns : List Unknown
  start : Word
  goal : Word

def Case.gap (case : Case) (scale : Scale) : Int :=
  scale.weigh case.near none none case.goal - scale.weigh case.near none none case.start

/-- Under all weights, these moves make up the gap. -/
def Case.Balances (case : Case) (moves : List Unknown) : Prop :=
  moves ⊆ case.unknowns ∧ ∀ scale : Scale, total (scale.gain case.near) moves = case.gap scale

theorem balances_of_derives {near neighbours rewrites s used t}
    (derives : Derives rewrites s used t)
    (ends : none ∈ neighbours) (known : ∀ c ∈ s, near c ∈ neighbours)
    (written : ∀ r ∈ rewrites, ∀ c ∈ r.right, near c ∈ neighbours) :
    ∃ moves, Case.Balances ⟨near, unknowns rewrites neighbours, s, t⟩ moves ∧
      moves.map (·.1.rewrite.number) = used := by
  induction derives with
  | nil => exact ⟨[], by simp [Case.Balances, Case.gap], rfl⟩
  | @cons rewrite before after _ _ mem _ ih =>
    obtain ⟨moves, ⟨sub, sums⟩, rfl⟩ := ih (by grind)
    obtain ⟨x, hx, y, hy, gain⟩ := gain_is_local near before after none
    obtain ⟨index, listed⟩ : ∃ index, (⟨rewrite, x, y⟩, index) ∈ unknowns rewrites neighbours := by
      simp only [unknowns, List.mem_zipIdx_iff_getElem?, ← List.mem_iff_getElem?, List.mem_flatMap,
        List.mem_map]
      exact ⟨rewrite, mem, x, by grind, y, by grind, rfl⟩
    refine ⟨_ :: moves, ⟨List.cons_subset.2 ⟨listed, sub⟩, fun scale => ?_⟩, rfl⟩
    have := gain scale rewrite.left rewrite.right
    simp only [total_cons, sums, Case.gap, Scale.gain]
    omega

/-- The `total` of `form` is at most `bound`. -/
structure Cap where
  name : String
  form : Unknown → Int
  bound : Int

/-- No moves balance the case and keep the caps. -/
def Case.Refuted (case : Case) (caps : List Cap) : Prop :=
  ∀ moves, case.Balances moves → ¬ ∀ cap ∈ caps, total cap.form moves ≤ cap.bound

theorem total_of_all {P : Int → Prop} (zero : P 0) (add : ∀ a b, P a → P b → P (a + b)) {form moves}
    (each : ∀ u ∈ moves, P (form u)) : P (total form moves) := by
  induction moves <;> simp_all

theorem total_sub_mul (f g : Unknown → Int) (factor : Int) (moves) :
    total (fun u => f u - factor * g u) moves = total f moves - factor * total g moves := by
  induction moves <;> simp_all <;> grind

/-- The gains and the gap, less what they pay to the caps. The gains still make up the gap. -/
def pay (caps : List Cap) (gain : Unknown → Int) (gap : Int) : List (String × Json) →
    Checked { net : (Unknown → Int) × Int // ∀ moves, gap ≤ total gain moves →
      (∀ cap ∈ caps, total cap.form moves ≤ cap.bound) → net.2 ≤ total net.1 moves }
  | [] => pure ⟨(gain, gap), fun _ h _ => h⟩
  | (name, price) :: prices => do
    let price ← price.toNat
    let some ⟨cap, mem⟩ := caps.attach.find? (·.1.name == name)
      | reject "a price is set on a limit that the level does not have"
    let ⟨net, h⟩ ← pay caps (fun u => gain u - price * cap.form u) (gap - price * cap.bound) prices
    return ⟨net, fun moves enough kept => by
      have := Int.mul_le_mul_of_nonneg_left (kept cap mem) (Int.natCast_nonneg price)
      exact h moves (by rw [total_sub_mul]; omega) kept⟩

def readScale (json : Json) : Checked Scale := do
  let weight ← json.toWeights
  return ⟨(weight [·]), fun
    | some x, some y => weight [x, y]
    | some x, none => weight s!"ends {x}".toList
    | none, some y => weight s!"starts {y}".toList
    | none, none => 0⟩

def Case.weigh (case : Case) (caps : List Cap) (leaf : Json) :
    Checked (PLift (case.Refuted caps)) := do
  let scale ← leaf.get "weights" readScale
  if let some modulus ← leaf.get? "modulus" Json.toInt then
    ensure (2 ≤ modulus) "\"modulus\" is out of range"
    let ⟨kept⟩ ← require (∀ u ∈ case.unknowns, modulus ∣ scale.gain case.near u)
      "a move changes the remainder"
    let ⟨differ⟩ ← require (¬ modulus ∣ case.gap scale)
      "the start and the goal have the same remainder"
    return ⟨fun moves ⟨sub, sums⟩ _ => differ <| sums scale ▸
      total_of_all (Int.dvd_zero _) (fun _ _ => Int.dvd_add) fun u mem => kept u (sub mem)⟩
  let prices ← leaf.get "prices" Json.toFields
  let ⟨(gain, gap), paid⟩ ← pay caps (scale.gain case.near) (case.gap scale) prices
  let ⟨losing⟩ ← require (∀ u ∈ case.unknowns, gain u ≤ 0)
    "a move raises the weight by more than its price"
  let ⟨far⟩ ← require (0 < gap) "the goal's weight is within reach"
  return ⟨fun moves ⟨sub, sums⟩ kept => by
    have enough : gap ≤ total gain moves := paid moves (Int.le_of_eq (sums scale).symm) kept
    have := total_of_all (P := (· ≤ 0)) (by omega) (by omega) fun u mem => losing u (sub mem)
    omega⟩

/-- A whole number is at most `at`, or at least `at + 1`. -/
def Case.refute (case : Case) (caps : List Cap) (node : Json) (depth : Nat) :
    Checked (PLift (case.Refuted caps)) := do
  if _ : 200 < depth then reject "the splits are nested too deeply"
  else if (node.find? "split").isNone then case.weigh caps node
  else
    let terms := (← node.get "split" (Json.toList (Json.toPair Json.toNat Json.toInt))).reverse
    ensure (terms.all (·.1 < case.unknowns.length)) "a split names no kind of move"
    let form (u : Unknown) := (terms.lookup u.2).getD 0
    let (name, bound) := (s!"split {depth}", ← node.get "at" Json.toInt)
    let ⟨low⟩ ← case.refute (⟨name, form, bound⟩ :: caps) (← node.get "low" pure) (depth + 1)
    let ⟨high⟩ ←
      case.refute (⟨name, (-form ·), -bound - 1⟩ :: caps) (← node.get "high" pure) (depth + 1)
    return ⟨fun moves balances kept => by
      have negated (moves) : total (-form ·) moves = -total form moves := by
        induction moves <;> simp only [total_nil, total_cons, *] <;> omega
      by_cases h : total form moves ≤ bound
      · exact low moves balances (List.forall_mem_cons.2 ⟨h, kept⟩)
      · exact high moves balances (List.forall_mem_cons.2 ⟨by simp only [negated]; omega, kept⟩)⟩
termination_by 201 - depth

def firstCaps (game : Game) (steps : Bound) : List Cap :=
  steps.toList.map (fun n => ⟨"moves", fun _ => 1, n - 1⟩) ++
    game.usable.filterMap fun (rule, number) => rule.limit.map fun limit =>
      ⟨s!"rule {number}", fun u => if u.1.rewrite.number = number then 1 else 0, limit⟩

theorem keeps_firstCaps {game : Game} {steps : Bound} {moves : List Unknown}
    (allows : game.Allows (moves.map (·.1.rewrite.number))) (short : ¬ steps.Admits moves.length) :
    ∀ cap ∈ firstCaps game steps, total cap.form moves ≤ cap.bound := by
  have length (moves) : total (fun _ => 1) moves = moves.length := by
    induction moves <;> simp [*] <;> omega
  have count (number moves) : total (fun u => if u.1.rewrite.number = number then 1 else 0) moves =
      (moves.map (·.1.rewrite.number)).count number := by
    induction moves <;> simp [*] <;> grind
  simp only [firstCaps, List.forall_mem_append, List.forall_mem_map, List.forall_mem_filterMap]
  refine ⟨fun n mem => ?_, fun (rule, number) mem cap eq => ?_⟩
  · obtain rfl := Option.mem_toList.1 mem
    simp only [length, Bound.admits_some] at short ⊢
    omega
  · obtain ⟨limit, limited, rfl⟩ := Option.map_eq_some_iff.1 eq
    have := allows number rule limit
        (List.mem_zipIdx_iff_getElem?.1 (List.mem_filter.1 mem).1) limited
    simp only [count]
    omega

def check : KindOnWords := fun game start goal evidence => do
  let orbits ← Orbits.of game start goal evidence
  let pairs ← evidence.get "pairs" Json.toBool
  let near (c : Char) : Neighbour := if pairs then some c else none
  let neighbours := none :: if pairs then orbits.letters.map some else []
  let ⟨known⟩ ← require ((∀ s ∈ orbits.starts, ∀ c ∈ s, near c ∈ neighbours) ∧
    ∀ r ∈ orbits.rewrites, ∀ c ∈ r.right, near c ∈ neighbours) "a search left something out"
  let steps : Bound ← evidence.get? "steps" Json.toNat
  let all := unknowns orbits.rewrites neighbours
  let named (cap : Cap) := cap.name == "moves" || all.any (cap.form · != 0)
  let caps := (firstCaps game steps).filter named
  let cases ← evidence.get "cases" pure
  let ⟨refuted⟩ ← forEach orbits.starts fun s => do
    Case.refute ⟨near, all, s, orbits.target⟩ caps (← cases.get (.ofList s) pure) 0
  return ⟨steps, fun used chain allows => Classical.byContradiction fun short => by
    obtain ⟨s, mem, _, derives, fewer⟩ := orbits.derives used chain allows
    obtain ⟨moves, balances, rfl⟩ :=
      balances_of_derives derives (List.mem_cons_self ..) (known.1 s mem) known.2
    refine refuted s mem moves balances fun cap listed =>
      keeps_firstCaps (allows.of_sublist fewer) (fun ⟨n, eq, le⟩ => ?_) cap
        (List.mem_filter.1 listed).1
    exact short ⟨n, eq, Nat.le_trans le (by simpa using fewer.length_le)⟩⟩

end Checker.Weights
