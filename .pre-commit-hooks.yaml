- id: chainproof-lint
  name: chainproof lint
  description: Stops levels that are unsolvable, have a shortcut or a wrong answer, or got shorter.
  entry: chainproof lint --quiet --since HEAD
  language: python
  files: (?i)(^|/)levels(/.+)?\.(csv|json|jsonl|ndjson|tsv|txt|xsb)$
  require_serial: true # It uses all cores itself, and compares the files' levels with each other.
