import Checker.Automaton

/-!
# Evidence from a weighted automaton: `scores`

A word's score is the largest sum along a path from state 0 that spells it and then `none`. Wherever
a rule may apply, each path for its old side and one more symbol has one for the new side that sums
to no less. So no step lowers the score, and a target with a lower one is out of reach.
-/

namespace Checker.Scores

open Automaton (watch watch_first)

structure Edge where
  source : Nat
  symbol : Option Char
  weight : Int
  target : Nat

variable (edges : List Edge)

def Path : Nat → List (Option Char) → Int → Nat → Prop
  | p, [], sum, q => sum = 0 ∧ p = q
  | p, a :: w, sum, q => ∃ e ∈ edges, e.source = p ∧ e.symbol = a ∧ Path e.target w (sum - e.weight) q

theorem path_append {p u v sum r} : Path edges p (u ++ v) sum r ↔
    ∃ q part, Path edges p u part q ∧ Path edges q v (sum - part) r := by
  induction u generalizing p sum with
  | nil =>
    exact ⟨fun h => ⟨p, 0, ⟨rfl, rfl⟩, by simpa using h⟩,
      fun ⟨_, _, ⟨zero, same⟩, h⟩ => by simpa [zero, same] using h⟩
  | cons a u ih =>
    constructor
    · rintro ⟨e, mem, hp, ha, rest⟩
      obtain ⟨q, part, one, two⟩ := ih.1 rest
      exact ⟨q, part + e.weight, ⟨e, mem, hp, ha, by simpa using one⟩,
        (by omega : sum - e.weight - part = sum - (part + e.weight)) ▸ two⟩
    · rintro ⟨q, part, ⟨e, mem, hp, ha, one⟩, two⟩
      exact ⟨e, mem, hp, ha, ih.2 ⟨q, _, one,
        (by omega : sum - part = sum - e.weight - (part - e.weight)) ▸ two⟩⟩

def step (found : List (Nat × Int)) (a : Option Char) : List (Nat × Int) :=
  Std.HashSet.toList <| .ofList <| found.flatMap fun (p, sum) =>
    (edges.filter fun e => e.source = p ∧ e.symbol = a).map fun e => (e.target, sum + e.weight)

theorem mem_step {found a q sum} : (q, sum) ∈ step edges found a ↔
    ∃ e ∈ edges, e.symbol = a ∧ e.target = q ∧ (e.source, sum - e.weight) ∈ found := by
  simp only [step, Std.HashSet.mem_toList, Std.HashSet.mem_ofList, List.contains_iff_mem,
    List.mem_flatMap, List.mem_map, List.mem_filter, decide_eq_true_eq, Prod.mk.injEq]
  constructor
  · rintro ⟨⟨p, part⟩, held, e, ⟨mem, rfl, ha⟩, hq, rfl⟩
    exact ⟨e, mem, ha, hq, by simpa using held⟩
  · rintro ⟨e, mem, ha, hq, held⟩
    exact ⟨_, held, e, ⟨mem, rfl, ha⟩, hq, by simp⟩

/-- Where the paths for `w` lead, and with what sums. -/
def sums (p : Nat) (w : List (Option Char)) : List (Nat × Int) := w.foldl (step edges) [(p, 0)]

theorem mem_sums {p w q sum} : (q, sum) ∈ sums edges p w ↔ Path edges p w sum q := by
  rw [← w.reverse_reverse]
  induction w.reverse generalizing q sum with
  | nil => simp [sums, Path]; omega
  | cons a w ih =>
    simp only [sums, List.reverse_cons, List.foldl_append, List.foldl_cons, List.foldl_nil] at ih ⊢
    rw [mem_step, path_append]
    constructor
    · rintro ⟨e, mem, ha, hq, held⟩
      exact ⟨_, _, ih.1 held, e, mem, rfl, ha, by omega, hq⟩
    · rintro ⟨_, part, one, e, mem, rfl, ha, zero, hq⟩
      exact ⟨e, mem, ha, hq, ih.2 ((by omega : part = sum - e.weight) ▸ one)⟩

/-- The states that prefixes lead to, each with how the prefix ends. -/
def prefixes (letters : List Char) (left : Word) :
    Checked { all : List (Nat × Option Word) // ∀ w sum q, w ⊆ letters →
      Path edges 0 (w.map some) sum q → (q, w.foldl (watch left) (some [])) ∈ all } := do
  let found ← closure [((0 : Nat), some ([] : Word))] fun place => letters.flatMap fun c =>
    (edges.filter fun e => e.source = place.1 ∧ e.symbol = some c).map fun e =>
      (e.target, watch left place.2 c)
  have onward (w : Word) : ∀ p tail sum q, (p, tail) ∈ found.all → w ⊆ letters →
      Path edges p (w.map some) sum q → (q, w.foldl (watch left) tail) ∈ found.all := by
    induction w with
    | nil => exact fun _ _ _ _ held _ path => path.2 ▸ held
    | cons c w ih =>
      intro p tail sum q held known ⟨e, mem, hp, hc, rest⟩
      rw [List.cons_subset] at known
      exact ih _ _ _ q (found.closed _ held _ <| List.mem_flatMap.2
        ⟨c, known.1, List.mem_map.2 ⟨e, by simp [mem, hp, hc], rfl⟩⟩) known.2 rest
  return ⟨found.all, fun w sum q => onward w 0 _ sum q (found.has_seeds _ (by simp))⟩

def spelled (w : Word) : List (Option Char) := w.map some ++ [none]

def Reaches (w : Word) (score : Int) : Prop := ∃ q sum, Path edges 0 (spelled w) sum q ∧ score ≤ sum

def checkAction (letters : List Char) (leftmost forward : Bool) : (action : Action) →
    Checked (PLift (∀ s t score, action.Steps leftmost forward s t → s ⊆ letters →
      Reaches edges s score → Reaches edges t score))
  | .rewrite left right => do
    let ⟨all, complete⟩ ← prefixes edges letters left
    let places := all.filter fun place =>
      !leftmost || place.2.any fun tail => absentBefore left tail.length (tail ++ left)
    let side := fun (old : Bool) (a : Option Char) => (if old then left else right).map some ++ [a]
    let ⟨test⟩ ← require (∀ place ∈ places, ∀ a ∈ none :: letters.map some,
        ∀ had ∈ sums edges place.1 (side forward a),
          ∃ has ∈ sums edges place.1 (side (!forward) a), has.1 = had.1 ∧ had.2 ≤ has.2)
      "a rule can lower the score"
    return ⟨fun s t score move known ⟨last, sum, path, enough⟩ => by
      obtain ⟨before, after, rfl, rfl, first⟩ := move.rewrite
      simp only [List.append_subset] at known
      obtain ⟨a, rest, listed, next⟩ :
          ∃ a rest, a ∈ none :: letters.map some ∧ spelled after = a :: rest := by
        cases after with
        | nil => exact ⟨none, [], by simp, rfl⟩
        | cons c more => exact ⟨some c, _, by simpa using known.2 List.mem_cons_self, rfl⟩
      have parts (w : Word) :
          spelled (before ++ w ++ after) = before.map some ++ ((w.map some ++ [a]) ++ rest) := by
        simp [← next, spelled]
      rw [parts] at path
      obtain ⟨p, x, ahead, path⟩ := (path_append edges).1 path
      obtain ⟨q, y, piece, behind⟩ := (path_append edges).1 path
      have place : (p, before.foldl (watch left) (some [])) ∈ places :=
        List.mem_filter.2 ⟨complete _ _ _ known.1.1 ahead, by
          cases leftmost with
          | false => rfl
          | true => exact watch_first (first rfl)⟩
      obtain ⟨⟨_, z⟩, other, rfl, more⟩ := test _ place a listed (q, y) ((mem_sums edges).2 piece)
      refine ⟨last, sum - y + z, ?_, by simp only at more; omega⟩
      rw [parts]
      refine (path_append edges).2 ⟨p, x, ahead, (path_append edges).2 ⟨_, z, ?_,
        (by omega : sum - x - y = sum - y + z - x - z) ▸ behind⟩⟩
      cases forward <;> exact (mem_sums edges).1 other⟩
  | _ => reject "evidence of this kind takes no reversal or swap"

def readEdge : Json → Checked Edge
  | .list [source, symbol, weight, target] => do
    let letters ← symbol.toWord
    ensure (letters.length ≤ 1) "an edge has more than one letter"
    return ⟨← source.toNat, letters.head?, ← weight.toInt, ← target.toNat⟩
  | _ => reject "a value is not a list of four"

def check : Kind := fun level evidence => do
  let forward ← evidence.get "direction" Json.toDirection
  let edges ← evidence.get "edges" (Json.toList readEdge)
  match from_ : level.origin forward, to_ : level.origin !forward with
  | .word origin, .word target =>
    let lows := sums edges 0 (spelled target)
    let ⟨apart⟩ ← require (∃ high ∈ sums edges 0 (spelled origin), ∀ low ∈ lows, low.2 < high.2)
      "the scores are not apart"
    let ⟨each⟩ ← forEach level.game.usable fun entry =>
      checkAction edges level.alphabet level.game.leftmost forward entry.1.action
    return ⟨none, fun _ solved => by
      obtain ⟨⟨q, score⟩, high, lower⟩ := apart
      have kept {used w} (reaches : level.Reaches forward used w) : Reaches edges w score := by
        induction reaches with
        | origin same =>
          rw [from_] at same
          exact same ▸ ⟨q, score, (mem_sums edges).1 high, Int.le_refl _⟩
        | step earlier found move allows ih =>
          exact each _ (Game.mem_usable found allows) _ _ _ move earlier.letters ih
      obtain ⟨_, w, reaches, same, -⟩ := solved.reaches forward
      rw [to_] at same
      obtain ⟨last, sum, path, enough⟩ := kept reaches
      exact absurd (lower (last, sum) ((mem_sums edges).2 (same ▸ path))) (Int.not_lt.2 enough)⟩
  | _, _ => reject "evidence of this kind says nothing of patterns"

end Checker.Scores
