- id: chainproof-lint
  name: chainproof lint
  description: Stops levels that are unsolvable, have a shortcut or a wrong answer, or got shorter.
  entry: chainproof lint --quiet --since HEAD
  language: python
  files: (?i)\.(jsonl|ndjson|xsb)$|(^|/)(levels?|packs?)([\d_./-].*)?\.(csv|json|tsv|txt)$
  require_serial: true # It uses all cores itself, and compares the files' levels with each other.
