import Checker.Sweep.Phases
import Checker.Sweep.Table

/-!
# A table for each phase

A letter is read through the table of the phase that wrote it. That table includes those of the
later phases, since their rules may take the letter too. Together they make a consistent automaton.
-/

namespace Checker.Sweep

/-- A phase with its table. -/
structure Stage where
  images : List Image := []
  table : Table Nat := {}

def Image.rewrite (image : Image) (price : Nat → Nat) : Rewrite Nat :=
  ⟨image.below, image.last, image.right, price image.rule⟩

variable (setting : Setting) (price : Nat → Nat)

def Stage.Sound (stage : Stage) : Prop :=
  stage.table.Sound setting ∧
    ∀ image ∈ stage.images, stage.table.Allows setting (image.rewrite price)

structure Staged (stages : List Stage) : Prop where
  sound : ∀ stage ∈ stages, stage.Sound setting price
  includes : stages.Pairwise fun stage later => stage.table.Includes setting later.table

def tableOf (stages : List Stage) (phase : Nat) : Table Nat := (stages.getD phase {}).table

def automatonOf (stages : List Stage) : Automaton Written where
  width := setting.width
  Takes a := (tableOf stages a.phase).Takes setting a.letter
  Pops a := (tableOf stages a.phase).Pops setting a.letter

def prepend (stages : List Stage) (a : Written) (rest : Row) : Row :=
  ((tableOf stages a.phase).matrix [a.letter]).before setting.size rest

/-- The table allows these phases, through tables for them that it includes. -/
def Table.Serves (table : Table Nat) (phases : List (List Image)) : Prop :=
  ∃ stages, Staged setting price (⟨[], table⟩ :: stages) ∧ stages.map (·.images) = phases

/-- What the word costs at least. -/
def Table.estimate (table : Table Nat) (word : List Nat) : Nat :=
  ((writtenIn 0 word).foldr (prepend setting [⟨[], table⟩]) (.only setting.final)).get 0

variable {setting price} {stages : List Stage}

theorem Table.Includes.refl (table : Table Nat) : table.Includes setting table := ⟨id, id⟩

theorem Staged.sound_at (staged : Staged setting price stages) (phase) :
    (stages.getD phase {}).Sound setting price := by
  by_cases inside : phase < stages.length
  · exact staged.sound _ (by simp [inside])
  · simpa [inside, Stage.Sound] using Table.sound_of_test (by simp [Table.testSound])

theorem Staged.includes_at (staged : Staged setting price stages) {phase later}
    (order : phase ≤ later) (inside : later < stages.length) :
    (tableOf stages phase).Includes setting (tableOf stages later) := by
  obtain rfl | order := Nat.eq_or_lt_of_le order
  · exact .refl _
  · simpa [tableOf, inside, Nat.lt_trans order inside] using
      List.pairwise_iff_getElem.mp staged.includes phase later (by omega) inside order

theorem images_at {phase} :
    (stages.map (·.images)).getD phase [] = (stages.getD phase {}).images := by
  by_cases inside : phase < stages.length <;> simp [inside]

theorem path_writtenIn {phase q word r n} :
    Path (automatonOf setting stages).Takes q (writtenIn phase word) r n ↔
      Path ((tableOf stages phase).Takes setting) q word r n :=
  Path.map

theorem Staged.consistent (staged : Staged setting price stages) :
    (automatonOf setting stages).Consistent
      (phased setting.goal (stages.map (·.images))) price where
  has_shape := setting.has_shape
  commit commits := (staged.sound_at _).1.commit rfl commits
  push inside pops := ⟨pops.1, (staged.sound_at _).1.push inside pops⟩
  complete := by
    rintro _ below last _ ⟨phase, image, has, rfl, letters, is_last, rfl, may, _⟩ shape is_shape
    rw [images_at] at has
    have inside : phase < stages.length := by false_or_by_contra; simp [*] at has
    have includes (a) (taken : a ∈ last :: below) :=
      staged.includes_at (of_decide_eq_true (List.all_eq_true.mp may a taken)) inside
    obtain ⟨top, begun, stack, paid, takes⟩ := (staged.sound_at phase).2 image has shape is_shape
    simp only [Image.rewrite, ← letters, ← is_last] at stack takes
    exact ⟨top, begun,
      (Path.map.mp stack).mono fun a taken _ _ _ => (includes a (.tail _ taken)).pops, paid,
      fun column le q n path =>
        (includes last (.head _)).takes (takes column le q n (path_writtenIn.mp path))⟩

theorem prepend_le {q word n}
    (path : Path (automatonOf setting stages).Takes q word setting.final n) :
    (word.foldr (prepend setting stages) (.only setting.final)).get q ≤ n := by
  induction word generalizing q n with
  | nil => cases path; simp
  | cons a word ih =>
    obtain ⟨m, i, j, ⟨known, _, edge⟩, rest, _⟩ := path
    have := ih rest
    exact Nat.le_trans (Matrix.before_le known m) (by omega)

theorem Table.Serves.path {table : Table Nat} {phases word used}
    (serves : table.Serves setting price phases) (derives : Derives setting.goal phases word used) :
    ∃ n ≤ (used.map price).sum, Path (table.Takes setting) 0 word setting.final n := by
  obtain ⟨stages, staged, rfl⟩ := serves
  obtain ⟨n, paid, path⟩ := staged.consistent.path derives.turn.run
  have path := path_writtenIn.mp path
  exact ⟨n, paid, path⟩

theorem Table.Serves.estimate_le {table : Table Nat} {phases word used}
    (serves : table.Serves setting price phases) (derives : Derives setting.goal phases word used) :
    table.estimate setting word ≤ (used.map price).sum :=
  have ⟨_, paid, path⟩ := serves.path derives
  Nat.le_trans (prepend_le (stages := [⟨[], table⟩]) (path_writtenIn.mpr path)) paid

/-- A phase may be put in front of stages, if its table includes the first of theirs. -/
theorem Staged.cons {stage first : Stage} (staged : Staged setting price (first :: stages))
    (sound : stage.Sound setting price) (includes : stage.table.Includes setting first.table) :
    Staged setting price (stage :: first :: stages) := by
  refine ⟨List.forall_mem_cons.mpr ⟨sound, staged.sound⟩,
    .cons (List.forall_mem_cons.mpr ⟨includes, fun later listed => ?_⟩) staged.includes⟩
  have next := List.rel_of_pairwise_cons staged.includes listed
  exact ⟨includes.takes ∘ next.takes, includes.pops ∘ next.pops⟩

theorem Staged.single {stage : Stage} (sound : stage.Sound setting price) :
    Staged setting price [stage] :=
  ⟨by simpa, by simp⟩

theorem Staged.serves {stage : Stage} (staged : Staged setting price (stage :: stages)) :
    stage.table.Serves setting price (stage.images :: stages.map (·.images)) :=
  ⟨_, staged.cons ⟨(staged.sound stage (.head _)).1, by simp⟩ (.refl _), rfl⟩

theorem Table.Serves.cons {stage : Stage} {later : Table Nat} {phases}
    (serves : later.Serves setting price phases) (sound : stage.Sound setting price)
    (includes : stage.table.Includes setting later) :
    stage.table.Serves setting price (stage.images :: phases) := by
  obtain ⟨stages, staged, rfl⟩ := serves
  have ⟨sound, includes⟩ := staged.cons sound includes
  exact Staged.serves ⟨by grind, includes.sublist (by simp)⟩

/-- A table that allows the rules of all phases serves them in any order. -/
theorem Stage.Sound.serves {stage : Stage} (sound : stage.Sound setting price)
    {phases : List (List Image)} (all : ∀ images ∈ phases, images ⊆ stage.images) :
    stage.table.Serves setting price phases := by
  induction phases with
  | nil => exact ⟨[], .single ⟨sound.1, by simp⟩, rfl⟩
  | cons images phases ih =>
    exact (ih (by grind)).cons (stage := ⟨images, stage.table⟩)
      ⟨sound.1, fun image has => sound.2 image (all images (.head _) has)⟩ (.refl _)

end Checker.Sweep
