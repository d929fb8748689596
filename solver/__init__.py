"""Engines, budgets, the portfolio, and the jobs built on them."""
