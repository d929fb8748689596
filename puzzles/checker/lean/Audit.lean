import Checker.Check

/-! `lake env lean Audit.lean` prints the theorem, and all the axioms on which it rests. -/

#check Checker.check_sound
#print axioms Checker.check_sound
