VERSION ?= $(shell sed -n "s/^appVersion: //p" charts/telark/Chart.yaml)
# Without debug information a link takes a third of the time; stack traces keep their lines.
LDFLAGS := -s -w -X github.com/telark/apiserver/internal/platform/version.release=$(VERSION)
BUNDLE = go -C hack/olm run . -helm "$$(hack/tool.sh helm)"
BUILD_RELEASE = go run ./hack/release -version '$(VERSION)' -registry '$(REGISTRY)' -platform '$(PLATFORM)'
NPM = PATH="$$(dirname "$$(hack/tool.sh npm)"):$$PATH" npm --silent --prefix web
PAGES := internal/console/pages/dist
# The commit of the latest release.
RELEASE := ce7c340

.PHONY: build help demo console sandbox tools test test-unit test-console test-upgrade test-cluster test-faults test-gitops test-kyverno test-race test-readme
.PHONY: vulncheck images dist bundle bench bench-browser lint generate verify pages

build: ## Build the programs into bin/.
	go build -ldflags '$(LDFLAGS)' -o bin/ ./cmd/...

help: ## List the targets.
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "%-14s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)

demo: ## Show the main job on a throwaway control plane.
	@echo "Building the demo; the first build takes several minutes"
	@go build -o bin/demo ./test/demo
	@exec bin/demo

console: ## Run a sandbox with a small company in it, and print links to its web console: make console [DIR=path]
	@echo "Building; the first build takes several minutes"
	@go build -o bin/company ./test/company
	@exec bin/company -dir '$(DIR)'

sandbox: ## Run a control plane with Telark until interrupted: make sandbox DIR=path [VALUES=file]
	@go build -o bin/sandbox ./test/sandbox
	@exec bin/sandbox -dir '$(DIR)' -values '$(VALUES)'

tools: ## Install etcd, Kubernetes and Helm for the sandbox.
	@for tool in etcd kube-apiserver kube-controller-manager kubectl helm; do hack/tool.sh $$tool >/dev/null || exit; done

test: build tools ## Run the unit and integration tests.
	hack/test.sh

test-unit: ## Run the tests that need no cluster.
	go test -ldflags '-s -w' $$(go list -f '{{if or .TestGoFiles .XTestGoFiles}}{{.ImportPath}}{{end}}' \
		./hack/... ./internal/... ./pkg/... ./test/docs ./test/imports)
	go -C hack/olm test -ldflags '-s -w' ./...

test-console: build tools web/node_modules ## Test the console's pages, in Chromium against a sandbox. It needs Node.js.
	go build -o bin/company ./test/company
	$(NPM) test
	$(NPM) run e2e

test-upgrade: build tools ## Install the latest release on a sandbox, use it, and upgrade it to the checkout.
	@test -d bin/release-$(RELEASE) || { \
		git archive --prefix=bin/release-$(RELEASE)/ --output=bin/release.tar $(RELEASE) && tar -xf bin/release.tar && rm bin/release.tar; }
	TELARK_RELEASE='$(CURDIR)/bin/release-$(RELEASE)' go test -ldflags '-s -w' -count=1 -timeout 40m -tags upgrade -run TestUpgrading -v ./test/integration

test-cluster: tools ## Run the images and the charts in real containers. It needs root, and Debian on amd64.
	test/cluster/prepare.sh
	$(MAKE) images dist PLATFORM=linux/amd64 REGISTRY=
	CGO_ENABLED=0 go build -trimpath -ldflags '-s -w' -o bin/linux_amd64/ ./test/cluster/workload
	TELARK_VERSION='$(VERSION)' TELARK_BIN='$(CURDIR)/bin/linux_amd64' \
		go test -ldflags '-s -w' -count=1 -timeout 1h -tags cluster -v ./test/cluster

# One case at a time, so that the times which it logs mean something.
test-gitops: ## Run the suite for real Flux and Argo CD; CONTRIBUTING.md says where it finds them.
	go test -count=1 -timeout 40m -parallel 1 -run TestReal -v ./test/integration

test-kyverno: ## Run the tests of enforcement with a real Kyverno as the engine; CONTRIBUTING.md says where it finds that.
	@if [ -z "$$KYVERNO" ] || [ -z "$$KYVERNO_CRDS" ]; then \
		echo "Skipped: this needs a real Kyverno. Set KYVERNO to its program, and KYVERNO_CRDS to its CRDs."; \
	else \
		TELARK_ENGINE=kyverno go test -ldflags '-s -w' -count=1 -timeout 40m -parallel 4 -v \
			-run "^($$(paste -s -d '|' test/integration/testdata/under-kyverno.txt))" ./test/integration; \
	fi

test-race: ## Run the integration tests against programs built with the race detector.
	rm -f bin/race/report.*
	go build -race -ldflags '$(LDFLAGS)' -o bin/race/ ./cmd/...
	TELARK_BIN='$(CURDIR)/bin/race' GORACE='log_path=$(CURDIR)/bin/race/report atexit_sleep_ms=0' go test -count=1 -timeout 1h -parallel 6 ./test/integration
	@! cat bin/race/report.* 2>/dev/null

test-readme: ## Run the README's commands, with a registry and a cluster on loopback.
	TELARK_README=1 go test -count=1 -timeout 1h -v ./test/readme

test-faults: build ## Throw faults at a seeded workload: make test-faults [TELARK_FAULTS=200] [TELARK_SEED=1]
	TELARK_FAULTS=$${TELARK_FAULTS:-200} go test -count=1 -timeout 2h -run TestNothingBreaksUnderFaults -v ./test/integration

bench: build ## Measure against the targets: make bench [BENCH_SCALE=small] [BENCH_ONLY=suite] [BENCH_JSON=path]
	@go build -o bin/bench ./test/bench
	@exec bin/bench

# The browser's half of the suite console, which runs it.
bench-browser: web/node_modules
	$(NPM) run bench

images: ## Build the images into dist/, or push them: make images [REGISTRY=host/path] [PLATFORM=linux/amd64]
	$(BUILD_RELEASE) images

dist: ## Build archives, charts, install.yaml and checksums into dist/: make dist [REGISTRY=host/path] [PLATFORM=linux/amd64]
	$(BUILD_RELEASE) -helm "$$(hack/tool.sh helm)" dist

bundle: ## Build the OLM bundle and catalog for your registry into dist/olm: make bundle REGISTRY=host/path [VALUES=file]
	$(BUNDLE) -out '$(CURDIR)/dist/olm' -registry '$(REGISTRY)' -values '$(abspath $(VALUES))'

lint: web/node_modules ## Run golangci-lint, go vet, ESLint, Prettier and tsc.
	"$$(hack/tool.sh golangci-lint)" run ./...
	go vet -tags cluster,upgrade ./...
	cd hack/olm && "$$(../tool.sh golangci-lint)" run ./... && go vet ./...
	$(NPM) run lint
	$(NPM) run typecheck

vulncheck: ## Look for known vulnerabilities: make vulncheck [VULNDB=url]
	go run golang.org/x/vuln/cmd/govulncheck@v1.10.0 $(if $(VULNDB),-db '$(VULNDB)') ./...

generate: ## Regenerate deep-copy functions, OpenAPI, CRDs, the API reference, the OLM bundle and the console's pages.
	hack/update-codegen.sh
	go run ./hack/apidoc >docs/api.md
	$(BUNDLE)
	$(MAKE) pages

pages: web/node_modules ## Regenerate the REST view's OpenAPI document, its TypeScript types and the console's pages.
	go run ./hack/restdoc >docs/openapi.json
	$(NPM) run types
	$(NPM) run build

verify: web/node_modules ## Check that the generated files are up to date.
	hack/verify-codegen.sh
	go run ./hack/apidoc | diff -u docs/api.md - || { echo "docs/api.md is stale: run make generate" >&2; exit 1; }
	$(BUNDLE) -verify
	go run ./hack/restdoc | diff -u docs/openapi.json - || { echo "docs/openapi.json is stale: run make pages" >&2; exit 1; }
	$(NPM) run types -- --check
	$(NPM) run build -- --logLevel warn --outDir '$(CURDIR)/bin/pages'
	diff -rq $(PAGES) bin/pages || { echo "$(PAGES) is stale: run make pages" >&2; exit 1; }

web/node_modules: web/package-lock.json
	$(NPM) ci --ignore-scripts
	touch $@
