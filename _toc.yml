format: jb-book
root: book/index
parts:
  - caption: I. Measuring generalisation
    numbered: 2
    chapters:
      - file: book/measuring/generalisation
      - file: book/measuring/splits
      - file: book/measuring/leakage
      - file: book/measuring/polynomials
  - caption: II. Regularisers
    numbered: 2
    chapters:
      - file: book/regularising/overfitting-networks
      - file: book/regularising/penalties
      - file: book/regularising/dropout-and-batch-norm
      - file: book/regularising/early-stopping
      - file: book/regularising/more-data
      - file: book/regularising/noise-floor
  - caption: III. Eval hygiene
    numbered: 2
    chapters:
      - file: book/evals/prompt-overfitting
      - file: book/evals/contamination
      - file: book/evals/question-bank
      - file: book/evals/graders
      - file: book/evals/comparing-runs
  - caption: Reference
    chapters:
      - file: book/reference/primer
      - file: book/reference/checklist
      - file: book/reference/glossary
      - file: book/reference/claims
      - file: book/reference/teaching
      - file: book/reference/data
      - file: book/reference/evalbank
        sections:
          - file: book/reference/evalbank-sources
          - file: book/reference/evalbank-families
          - file: book/reference/evalbank-files
          - file: book/reference/evalbank-leaks
          - file: book/reference/evalbank-audit
          - file: book/reference/evalbank-compare
          - file: book/reference/evalbank-ci
          - file: book/reference/evalbank-tools
          - file: book/reference/evalbank-commands
      - file: book/reference/writing
      - file: book/reference/api
      - file: book/reference/benchmarks
      - file: book/reference/bibliography
