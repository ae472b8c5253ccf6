- id: clocksolve
  name: clocksolve check
  description: Lint each puzzle file and prove its cases. Builds the command once, with Rust.
  # Unlike `rust`, this builds with the versions in Cargo.lock.
  language: python
  entry: clocksolve check
  files: (^|/)(levels|puzzles)/.*\.toml$
  require_serial: true

- id: clocksolve-installed
  name: clocksolve check
  description: Lint each puzzle file and prove its cases, with the command that is on the PATH.
  language: system
  entry: clocksolve check
  files: (^|/)(levels|puzzles)/.*\.toml$
  require_serial: true
