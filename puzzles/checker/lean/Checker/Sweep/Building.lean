import Std.Data.HashSet
import Checker.Json
import Checker.Sweep.Table

/-!
# Making tables

Nothing here is trusted: no proof sees into `build`, and `Table.make` tests what it returns.

Pending letters are a stack of unfinished left sides, and a shape is what is left of a stack when
all but its top sides, and any great height, are forgotten. Costs begin at a ceiling, and are
lowered until they allow every step. No edge leads back, so this is done column by column, from the
last.
-/

namespace Checker.Sweep

def distinct {α} [BEq α] [Hashable α] (items : List α) : List α := (Std.HashSet.ofList items).toList

@[simp] theorem mem_distinct {α} [BEq α] [LawfulBEq α] [Hashable α] {items : List α} {item} :
    item ∈ distinct items ↔ item ∈ items := by
  simp [distinct]

/-- The ends of these words that are not empty. -/
def endsOf {α} [BEq α] [Hashable α] (words : List (List α)) : List (List α) :=
  distinct (words.flatMap fun word => (List.range word.length).map word.drop)

/-- The number of shapes, and what each beginning of a left side makes of each. `belows` are the
left sides without their last letters, and read backwards. -/
opaque shapesAbove (belows : List (List Nat)) (height top : Nat) :
    Nat × Std.HashMap (List Nat) (Array Nat) := Id.run do
  let sides := (endsOf belows).toArray
  let mut shapes : Array (Nat × List Nat) := #[(0, [])]
  let mut numbers := Std.HashMap.ofList [(shapes[0]!, 0)]
  let mut above := sides.map fun _ => (#[] : Array Nat)
  let mut next := 0
  while next < shapes.size do
    let (tall, tops) := shapes[next]!
    for side in [:sides.size] do
      let shape := (min (tall + 1) height, (side :: tops).take top)
      unless numbers.contains shape do
        numbers := numbers.insert shape shapes.size
        shapes := shapes.push shape
      above := above.modify side (·.push numbers[shape]!)
    next := next + 1
  return (shapes.size, .ofArray (sides.zip above))

def Setting.make (goal : List Nat) (belows : List (List Nat)) (height top : Nat) : Setting :=
  let shapes := shapesAbove belows height top
  ⟨goal, max 1 shapes.1, by omega, fun side shape => (shapes.2.getD side #[]).getD shape shape⟩

/-- What a table is to allow. -/
structure Recipe (α : Type) where
  symbols : List α
  rules : List (Rewrite α)
  /-- The part of its price that a move pays with the first letter of its left side. -/
  deposit : Nat
  ceiling : UInt8

namespace Building

/-- The costs of the states from its column on. Those after its end are at the ceiling. -/
abbrev Draft := ByteArray

/-- Lower `draft`, from `offset` on, to `extra` above `source`. Mostly nothing falls, and a scan
finds that out much faster than the loop that writes. -/
def lower (ceiling : UInt8) (draft : Draft) (offset : Nat) (extra : UInt8) (source : @& Draft) :
    Draft :=
  let shared := min source.size (draft.size - offset)
  let falls := extra.toNat + scan slack draft source offset 0 shared < 255 ||
    extra.toNat + scan (fun x _ => x.toUInt16) source source shared shared (source.size - shared) <
      ceiling.toNat
  if extra < ceiling && falls then go draft source.size else draft
where
  go (draft : Draft) : Nat → Draft
    | 0 => draft
    | i + 1 =>
      let cost := extra + source.get! i
      if cost < ceiling then
        if offset + i < draft.size then
          go (if cost < draft.get! (offset + i) then draft.set! (offset + i) cost else draft) i
        else go (((offset + i - draft.size).repeat (·.push ceiling) draft).push cost) i
      else go draft i

def Draft.finish (draft : Draft) (ceiling : UInt8) (first : Nat) : Row :=
  let floor := draft.foldl min ceiling
  ⟨floor.toNat, (ceiling - floor).toNat, first,
    draft.foldl (fun window cost => window.push (cost - floor)) (.emptyWithCapacity draft.size)⟩

def Draft.ofRow (row : Row) (first : Nat) : Draft :=
  (row.stop - first).fold (fun i _ draft => draft.push (row.get (first + i)).toUInt8) .empty

/-- Words have numbers here, and the draft of a word and a shape is at `word * width + shape`. -/
structure Demands where
  width : Nat
  ceiling : UInt8
  /-- A word, its first letter and its rest. Shorter words come first. -/
  products : Array (Nat × Nat × Nat)
  /-- The draft of a last letter, that of the right side, and what the last letter pays. -/
  rewrites : Array (Nat × Nat × UInt8)

/-- Allow each word what its parts allow in turn, where either is cheaper than it was in `old`.
`ahead` has the later columns, and the nearest one last. -/
def multiply (demands : Demands) (ahead : Array (Array Draft)) (old drafts : Array Draft) :
    Array Draft := Id.run do
  let { width, ceiling, .. } := demands
  let mut drafts := drafts
  for (word, first, rest) in demands.products do
    let fell := Array.ofFn (n := width) fun i => drafts[rest * width + i]! != old[rest * width + i]!
    for shape in [:width] do
      let (now, before) := (drafts[first * width + shape]!, old[first * width + shape]!)
      let mut product := drafts[word * width + shape]!
      for m in [:now.size] do
        let cost := now.get! m
        if cost < ceiling && (before.size ≤ m || cost < before.get! m || fell.getD m false) then
          let column := if m < width then drafts else ahead[ahead.size - m / width]!
          product := lower ceiling product (m - m % width) cost column[rest * width + m % width]!
      drafts := drafts.set! (word * width + shape) product
  return drafts

partial def saturate (demands : Demands) (ahead : Array (Array Draft)) (old drafts : Array Draft) :
    Array Draft :=
  let multiplied := multiply demands ahead old drafts
  let lowered := demands.rewrites.foldl (init := multiplied) fun drafts (last, right, cost) =>
    let source := drafts[right]!
    drafts.modify last (lower demands.ceiling · 0 cost source)
  if lowered == multiplied then lowered else saturate demands ahead multiplied lowered

variable {α : Type} [DecidableEq α] [Hashable α] [Symbol α]

def pushes (setting : Setting) (recipe : Recipe α) (laters : List (Table α)) :
    Array (Array (List (Nat × Nat))) := Id.run do
  let letters := recipe.symbols.foldl (fun count a => max count (Symbol.letter a + 1)) 0
  let mut all := Array.ofFn (n := letters) fun letter =>
    Array.ofFn (n := setting.width) fun shape => (laters.flatMap (·.pushed letter shape)).eraseDups
  for side in endsOf (recipe.rules.map (·.below)) do
    for shape in [:setting.width] do
      let push := (setting.above side shape, if side.length = 1 then recipe.deposit else 0)
      all := all.modify side.head! (·.modify (setting.above side.tail shape) (·.insert push))
  return all

/-- The edges of a letter that make no move of this table's own. -/
def firstDraft (setting : Setting) (ceiling : UInt8) (table : Table α) (laters : List (Table α))
    (column : Nat) (next : Option Nat) (a : α) (shape : Nat) : Draft := Id.run do
  let (first, free) := (column * setting.width, ByteArray.mk #[0])
  let mut draft := ByteArray.empty
  for later in laters do
    draft := lower ceiling draft 0 0 (Draft.ofRow ((later.matrix [a]).row (first + shape)) first)
  for (top, cost) in table.pushed (Symbol.letter a) shape do
    draft := lower ceiling draft top cost.toUInt8 free
  if shape = 0 && Symbol.stays a && next = some (Symbol.letter a) then
    draft := lower ceiling draft setting.width 0 free
  return draft

opaque build (setting : Setting) (recipe : Recipe α) (laters : List (Table α)) :
  Table α := Id.run do
  let (width, ceiling) := (setting.width, recipe.ceiling)
  let table : Table α := { pushes := pushes setting recipe laters }
  let words := endsOf (recipe.symbols.map ([·]) ++ recipe.rules.map (·.right))
    |>.mergeSort (·.length ≤ ·.length) |>.toArray
  let number := Std.HashMap.ofArray words.zipIdx
  let products := words.filter (·.length > 1) |>.map fun word =>
    (number[word]!, number[word.take 1]!, number[word.tail]!)
  let rewrites := recipe.rules.toArray.flatMap fun rule =>
    (Array.range width).filterMap fun shape =>
      (table.stacked setting shape rule.below).map fun (top, begun) =>
        (number[[rule.last]]! * width + top, number[rule.right]! * width + shape,
          (min (rule.price - begun) 127).toUInt8)
  let goal := setting.goal.toArray
  let nothing := Array.replicate (words.size * width) ByteArray.empty
  let mut columns := #[]
  for column in (List.range (goal.size + 1)).reverse do
    let drafts := words.flatMap fun word => Array.ofFn (n := width) fun shape => match word with
      | [a] => firstDraft setting ceiling table laters column goal[column]? a shape
      | _ => .empty
    columns := columns.push (saturate ⟨width, ceiling, products, rewrites⟩ columns nothing drafts)
  let matrices := number.map fun _ word => Array.ofFn (n := setting.size) fun q =>
    Draft.finish columns[goal.size - q / width]![word * width + q % width]! ceiling (q - q % width)
  return { table with matrices }

end Building

variable {α : Type} [DecidableEq α] [Hashable α] [Symbol α]

/-- The dearest table that allows the rules, and all that the tables `laters` allow. -/
def Table.make (setting : Setting) (recipe : Recipe α) (laters : List (Table α)) :
    Option { table : Table α // table.Sound setting ∧
      (∀ rule ∈ recipe.rules, table.Allows setting rule) ∧
      ∀ later ∈ laters, table.Includes setting later } :=
  let table := Building.build setting recipe laters
  if tested : table.testSound setting ∧ (∀ rule ∈ recipe.rules, table.testRule setting rule) ∧
      ∀ later ∈ laters, table.testIncludes setting later then
    have sound := sound_of_test tested.1
    some ⟨table, sound, fun rule listed => allows_of_test sound (tested.2.1 rule listed),
      fun later listed => includes_of_test (tested.2.2 later listed)⟩
  else none

end Checker.Sweep
