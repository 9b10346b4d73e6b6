version: "2"
linters:
  default: standard
  enable: [bodyclose, copyloopvar, depguard, errorlint, gocritic, intrange, nolintlint, unconvert, unparam, usestdlibvars]
  settings:
    gocritic:
      disabled-checks: [appendAssign]
    depguard:
      rules:
        api-types:
          files: ["**/pkg/apis/**"]
          deny:
            - {pkg: github.com/telark/apiserver/internal, desc: the API types stand alone}
        registry:
          files: ["**/pkg/registry/**", "**/internal/apiserver/**"]
          deny:
            - {pkg: github.com/telark/apiserver/internal/controller, desc: the two programs share only storage and decision packages}
        below-the-registry:
          files: ["**/internal/**", "!**/pkg/registry/**", "!**/internal/apiserver/**"]
          deny:
            - {pkg: github.com/telark/apiserver/pkg/registry, desc: only the API server imports the registry}
        below-the-controllers:
          files: ["**/internal/**", "!**/internal/controller/**", "!**/test/**"]
          deny:
            - {pkg: github.com/telark/apiserver/internal/controller, desc: only cmd/controllers imports the controllers}
        below-the-plugin:
          files: ["**/internal/**", "**/pkg/**", "!**/internal/cli/**"]
          deny:
            - {pkg: github.com/telark/apiserver/internal/cli, desc: only cmd/kubectl-telark imports the plugin}
        decisions:
          files: ["**/internal/{access,approval,category,change,exception,forecast,lint,policy,settings,snapshot,validation,window}/**"]
          deny:
            - {pkg: sigs.k8s.io/controller-runtime, desc: a decision package has no client}
            - {pkg: k8s.io/client-go, desc: a decision package has no client}
formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/telark/apiserver]
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
