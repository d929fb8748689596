"""Regular sets of strings: invariants by `saturation` and `synthesis`, and `regular_search`."""
