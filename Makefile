VERSION ?= $(shell sed -n "s/^appVersion: //p" charts/telark/Chart.yaml)
# Without debug information a link takes a third of the time; stack traces keep their lines.
LDFLAGS := -s -w -X github.com/telark/apiserver/internal/version.release=$(VERSION)
BUNDLE = go -C hack/olm run . -helm "$$(hack/tool.sh helm)"

.PHONY: build demo sandbox test test-gitops images dist bundle bench lint generate verify

build: ## Build the programs into bin/.
	go build -ldflags '$(LDFLAGS)' -o bin/ ./cmd/...

demo: ## Show the main job on a throwaway control plane.
	@echo "Building the demo; the first build takes several minutes"
	@go build -o bin/demo ./test/demo
	@exec bin/demo

sandbox: ## Run a control plane with Telark until interrupted: make sandbox DIR=path [VALUES=file]
	@go build -o bin/sandbox ./test/sandbox
	@exec bin/sandbox -dir '$(DIR)' -values '$(VALUES)'

test: verify build ## Run the unit and integration tests.
	@for tool in etcd kube-apiserver kube-controller-manager kubectl helm; do hack/tool.sh $$tool >/dev/null || exit; done
	go -C hack/olm test -count=1 ./...
	hack/test.sh

# One case at a time, so that the times which it logs mean something.
test-gitops: ## Run the suite for real Flux and Argo CD; docs/development.md says where it finds them.
	go test -count=1 -timeout 40m -parallel 1 -run TestReal -v ./test/integration

images: ## Build the images into dist/, or push them: make images [REGISTRY=host/path]
	go run ./hack/release -version '$(VERSION)' -registry '$(REGISTRY)' images

dist: ## Build archives, charts, install.yaml and checksums into dist/: make dist [REGISTRY=host/path]
	go run ./hack/release -version '$(VERSION)' -registry '$(REGISTRY)' -helm "$$(hack/tool.sh helm)" dist

bundle: ## Build the OLM bundle and catalog for your registry into dist/olm: make bundle REGISTRY=host/path [VALUES=file]
	$(BUNDLE) -out '$(CURDIR)/dist/olm' -registry '$(REGISTRY)' -values '$(abspath $(VALUES))'

bench: ## Measure on the sandbox.
	go test -count=1 -run '^$$' -bench . -benchtime 20x ./test/integration

lint:
	"$$(hack/tool.sh golangci-lint)" run ./...
	go vet ./...
	cd hack/olm && "$$(../tool.sh golangci-lint)" run ./... && go vet ./...

generate:
	hack/update-codegen.sh
	$(BUNDLE)

verify:
	hack/verify-codegen.sh
	$(BUNDLE) -verify
