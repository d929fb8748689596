"""What all of the solver speaks of: findings, techniques, verdicts and the budget."""
