version: "2"

run:
  timeout: 15m

formatters:
  enable: [gci, gofumpt]
  settings:
    gci:
      sections: [standard, default, prefix(github.com/functionvirtualcluster/function-virtualcluster)]

linters:
  default: standard
  enable:
  - bodyclose
  - copyloopvar
  - depguard
  - dupl
  - durationcheck
  - errchkjson
  - errname
  - errorlint
  - exhaustive
  - forcetypeassert
  - gochecknoglobals
  - gochecknoinits
  - gocognit
  - gocritic
  - godot
  - gosec
  - intrange
  - makezero
  - misspell
  - modernize
  - nilerr
  - noctx
  - nolintlint
  - predeclared
  - protogetter
  - reassign
  - revive
  - thelper
  - unconvert
  - unparam
  - usestdlibvars
  - usetesting
  - wastedassign
  settings:
    depguard:
      rules:
        assertions:
          deny:
          - {pkg: github.com/stretchr/testify, desc: compare with go-cmp}
          - {pkg: github.com/onsi, desc: compare with go-cmp}
    exhaustive:
      default-signifies-exhaustive: true
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    rules:
    # Tests read their own fixtures, run their own programs and seed their own randomness.
    - path: (_test\.go|^test/|^internal/testkit/)
      linters: [gosec, gochecknoglobals, forcetypeassert]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
