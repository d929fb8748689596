import Checker.Check

/-!
`lake exe check CERTIFICATE...` prints a line for each file.

It exits 0 if all are accepted. Otherwise the code is the first of 2 (a file cannot be read),
3 (rejected) and 5 (undecided).
-/

open Checker

def describe : Verdict → String
  | .shortest steps => s!"shortest, {steps} moves"
  | .solvable steps lowerBound => s!"solvable in {steps} moves, and not in fewer than {lowerBound}"
  | .bounded maxSteps => s!"no chain of up to {maxSteps} moves"
  | .unsolvable => "unsolvable"

def judge (content : ByteArray) : UInt32 × String :=
  match (String.fromUTF8? content).elim (reject "it is not UTF-8") readJson >>= check with
  | .ok verdict => (0, s!"accepted: {describe verdict}")
  | .error (.rejected why) => (3, s!"rejected: {why}")
  | .error (.untaken what) => (5, s!"undecided: the Lean checker does not take {what}")

def main (files : List String) : IO UInt32 := do
  if files.isEmpty then
    IO.eprintln "usage: check CERTIFICATE..."
    return 2
  let codes ← files.mapM fun (file : String) => do
    let (code, line) ← try judge <$> IO.FS.readBinFile file
      catch _ => pure (2, "it cannot be read")
    IO.println s!"{file}: {line}"
    (← IO.getStdout).flush
    return code
  return ([2, 3, 5].find? codes.contains).getD 0
