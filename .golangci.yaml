version: "2"
run:
  build-tags: [cluster, upgrade]
linters:
  default: standard
  enable: [bodyclose, copyloopvar, errorlint, gocritic, intrange, nolintlint, unconvert, unparam, usestdlibvars]
  settings:
    gocritic:
      disabled-checks: [appendAssign]
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/telark/apiserver]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
