REGISTRY ?= ghcr.io/functionvirtualcluster
VERSION ?= v0.0.0-dev
FUZZTIME ?= 3m

MODULES := . test hack/image
TOOLS := $(CURDIR)/.tools/bin

.PHONY: test e2e lint generate check-generated examples package bench bench-growth bench-render fleet fuzz

test: ## The tests that need only Go.
	go test $(TESTFLAGS) ./...

e2e: ## The tests that need a control plane or k3k's CRDs. SUITE names some of them.
	hack/e2e.sh $(SUITE) $(TESTFLAGS)

# A shared cache would bring in another checkout's paths, which the exclusions miss.
lint: export GOLANGCI_LINT_CACHE := $(CURDIR)/.tools/lint-cache
lint: ## go vet, golangci-lint and actionlint.
	hack/tools.sh lint
	for module in $(MODULES); do (cd $$module && go vet ./... && "$(TOOLS)/golangci-lint" run) || exit; done
	"$(TOOLS)/actionlint"

generate: ## The XRD, the Input's CRD, the chart's values schema, the field reference and deep copies, from the types.
	hack/tools.sh controller-gen
	PATH="$(TOOLS):$$PATH" go generate ./...

GENERATED := input/v1alpha1/zz_generated.deepcopy.go package/chart/files/definition.yaml package/function/input/input.yaml \
	package/chart/values.schema.json package/schemas/*.json docs/reference.md

check-generated: ## Fail if generated files or a go.mod are out of date.
	before=$$(cksum $(GENERATED)) && $(MAKE) generate && test "$$before" = "$$(cksum $(GENERATED))" \
		|| { echo "Generated files were out of date. Commit what make generate writes." >&2; exit 1; }
	for module in $(MODULES); do go -C $$module mod tidy -diff || exit; done

examples: ## Write the examples' expected output again.
	go test . -run TestExamples -update

package: ## dist/*.xpkg and dist/chart.tgz, with no Docker daemon.
	REGISTRY=$(REGISTRY) VERSION=$(VERSION) hack/package.sh

# The SDK serves metrics on every interface, so the servers get a network of their own.
BENCH := go mod download && go -C test mod download && hack/netns.sh go -C test run ./bench

bench: ## Cost per call, beside a function that does nothing and function-go-templating.
	@hack/tools.sh peer
	@$(BENCH) calls

bench-growth: ## How the time of a call grows with each of its inputs.
	go test ./internal/compose -run '^$$' -bench Growth

bench-render: ## render beside crossplane render, and on ten times the XRs.
	@hack/tools.sh crossplane crossplane-core
	@$(BENCH) render

fleet: ## What 100 XRs cost a real control plane, beside function-go-templating.
	hack/e2e.sh fleet

fuzz: ## Each fuzz target, for FUZZTIME.
	for package in ./fn ./internal/manifest; do \
		for target in $$(go test -list '^Fuzz' $$package | grep '^Fuzz'); do \
			go test $$package -run '^$$' -fuzz "^$$target$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 20x || exit; \
		done; \
	done
