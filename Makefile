SHELL := bash
.SHELLFLAGS := -eu -o pipefail -c
.DEFAULT_GOAL := help
# The targets share one cluster and one tool cache.
.NOTPARALLEL:

CLAWQA_CACHE ?= $(HOME)/.cache/clawqa
override CLAWQA_CACHE := $(abspath $(CLAWQA_CACHE))
export CLAWQA_CACHE
export PATH := $(CLAWQA_CACHE)/bin:$(CLAWQA_CACHE)/node/bin:$(PATH)
export CGO_ENABLED := 0
# Its findings hold paths, so a cache that another checkout filled gives false ones.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.artifacts/lint-cache

DEMO_DIR := .artifacts/demo
GO_TEST_FLAGS ?=
ifdef UPSTREAM
export CLAWQA_UPSTREAM := $(UPSTREAM)
endif

.PHONY: help
help: ## Show this list
	@awk -F ':.*## ' '/^##@/ {print "\n" substr($$0, 5)} /^[a-z0-9-]+:.*## / {printf "  %-17s%s\n", $$1, $$2}' Makefile

##@ Try it

.PHONY: demo demo-local
demo: cluster-up ## Run the sample suite in a local cluster and print its report
	@$(call with-report,hack/cluster exec clawqa run -f config/samples/qasuite.yaml)

demo-local: build ## Run the sample suite as local processes, with no cluster
	@$(call on-linux,hack/tools openclaw)
	@$(call with-report,bin/clawqa run --local -f config/samples/qasuite.yaml)

# A failed run has a report too, and an earlier run's must not stand in for it.
define with-report
rm -rf $(DEMO_DIR); status=0; $(1) --output-dir $(DEMO_DIR) || status=$$?; \
if [ -e $(DEMO_DIR)/qa-suite-report.md ]; then echo; cat $(DEMO_DIR)/qa-suite-report.md; fi; exit $$status
endef

##@ Develop

.PHONY: go build generate verify lint node-modules
# The scripts in hack/ need Linux. Elsewhere Go must be there, and clawqa installs Node and OpenClaw by itself.
on-linux = $(if $(filter Linux,$(shell uname)),$(1))
go:
	@$(call on-linux,hack/tools go)

# Stripped as a release is, since labs' pods copy some of them.
build: go ## Build bin/clawqa, and beside it the programs of its image
	go build -ldflags '-s -w' -o bin/ . ./qa/cmd/clawqa-init ./qa/cmd/clawqa-lab ./controllers/cmd/clawqa-manager

generate: ## Regenerate deep copies, CRDs, RBAC and generated docs
	@hack/tools controller-gen
	controller-gen object crd paths=./api/... output:crd:dir=config/crd/bases
	controller-gen rbac:roleName=clawqa-manager paths=./controllers/... output:rbac:dir=config/rbac
	mkdir -p charts/clawqa/crds charts/clawqa/files
	cp config/crd/bases/*.yaml charts/clawqa/crds/
	cp config/rbac/{role,users}.yaml config/monitoring/prometheus/{service,rules}.yaml config/monitoring/grafana/clawqa.json charts/clawqa/files/
	go generate ./...

verify: go ## Fail if generated files or go.mod are out of date
	go mod tidy -diff
	@hack/verify-generated

lint: go node-modules ## Lint the Go, JavaScript and shell code
	@hack/tools actionlint golangci-lint shellcheck
	go vet -tags envtest,gateway,e2e,full,conformance ./...
	golangci-lint run
	go -C hack/apilint run . ../..
	node_modules/.bin/tsc
	shellcheck --external-sources --check-sourced .ci/run hack/{action/step,browser-entrypoint,cluster,dist,test-tier,tools,verify-generated,node/init}
	actionlint .github/workflows/*.yaml config/gitops/github/workflow.yaml

# The plugin is checked against the types of the Gateway that it is tested with.
node-modules: node_modules/.package-lock.json
	@hack/tools openclaw
	@source hack/lib/versions.sh; ln -sfn "$(CLAWQA_CACHE)/openclaw/$$openclaw_version/node_modules/openclaw" node_modules/openclaw

node_modules/.package-lock.json: package.json package-lock.json
	@hack/tools node
	npm ci --ignore-scripts --no-audit --no-fund

##@ Release

.PHONY: dist push
dist: ## Build the binaries, images, chart and manifest in dist/
	@hack/dist

push: ## Build dist/ for REGISTRY=..., and publish its images there
	@hack/dist push

##@ Test

# `make lint` has vetted the code.
test-flags = -vet=off $(GO_TEST_FLAGS)
# The race detector needs cgo, and a second build of every dependency. Both tiers that use it share that build,
# and a program that a test builds goes without cgo, so that it shares the first.
race-tools = $(if $(RACE),gcc)
race-env = $(if $(RACE),CGO_ENABLED=1)
race-flags = $(if $(RACE),-race -exec 'env CGO_ENABLED=0')

.PHONY: test test-unit test-envtest test-gateway test-e2e test-full envtest-tools versions history conformance stability accuracy
test: RACE ?= 1
test: test-unit test-envtest test-gateway test-e2e ## Run the four tiers below, the first two with the race detector

test-unit: ## Tests that need nothing installed
	@hack/tools go $(race-tools)
	@test -n "$${CLAWQA_UPSTREAM-}" -o -d ../shared/upstream || echo "The tests of OpenClaw's own scenarios skip: set UPSTREAM to run them"
	$(race-env) go test $(if $(EXTRA_TAGS),-tags $(EXTRA_TAGS) -timeout 30m) $(race-flags) $(test-flags) ./...

envtest-tools:
	@hack/tools go kubernetes oldest-kubernetes etcd kubectl helm $(race-tools) $(if $(EXTRA_TAGS),prometheus kustomize-controller)

test-envtest: envtest-tools ## Tests against a real API server
	$(race-env) KUBEBUILDER_ASSETS="$(CLAWQA_CACHE)/bin" KUBEBUILDER_CONTROLPLANE_START_TIMEOUT=2m hack/test-tier envtest $(race-flags) $(test-flags)

test-gateway: go ## Tests against a real Gateway, as local processes
	@hack/tools openclaw $(if $(EXTRA_TAGS),chromium)
	hack/test-tier gateway $(test-flags)

# The cluster's network reaches no module proxy, so the modules are fetched first.
test-e2e: cluster-check go ## Tests in the local cluster, which is stopped afterwards unless it was running
	@hack/tools helm $(if $(EXTRA_TAGS),seaweedfs)
	go mod download
	@hack/cluster status &>/dev/null || trap 'hack/cluster down' EXIT; \
	$(MAKE) --no-print-directory cluster-up cluster-browser $(if $(EXTRA_TAGS),clone-build); \
	hack/cluster load tests $(if $(EXTRA_TAGS),servers plugins adapter doctor); \
	$(if $(EXTRA_TAGS),source hack/lib/versions.sh; for version in $$older_openclaw_versions; do OPENCLAW_VERSION=$$version hack/cluster load openclaw; done;) \
	hack/cluster exec hack/test-tier e2e $(test-flags)

# For the tests that install clawqa as its users do. Only what is committed gets in.
.PHONY: clone-build
clone-build:
	rm -rf .artifacts/clone
	git clone --quiet . .artifacts/clone
	$(MAKE) -C .artifacts/clone dist build PLATFORMS=linux/$$(go env GOHOSTARCH) IMAGES=clawqa DIST_GO_FLAGS= REGISTRY= VERSION=

# The cluster's tests leave about a core idle, which the two lowest tiers use. The Gateway's keep both cores busy.
# Every tier runs, whatever another has found.
test-full: export EXTRA_TAGS := full
test-full: cluster-check envtest-tools ## All four tiers with the slow tests, some side by side
	@status=0; \
	printf '%s\n' test-e2e 'test-unit test-envtest' | xargs -P 2 -L 1 $(MAKE) --no-print-directory --keep-going || status=1; \
	echo "==> Three tiers took $${SECONDS}s"; \
	$(MAKE) --no-print-directory test-gateway || status=1; \
	echo "==> All tiers took $${SECONDS}s"; exit $$status

versions: build ## Run the baseline pack on each release of OpenClaw, or on RELEASES="…", and update docs/versions.md
	@hack/tools node
	go run ./hack/versions $(RELEASES)

history: build ## Rehearse each upgrade of docs/history.md, or UPGRADES="FROM..TO …", and update that page
	@hack/tools node
	go run ./hack/versions -history $(UPGRADES)

conformance: go ## Run OpenClaw's own scenarios, from UPSTREAM=DIR, against a real Gateway
	@hack/tools openclaw chromium
	go test -tags gateway,conformance -count 1 -timeout 0 -v -run '^TestEveryFile|^TestThePage' ./hack/conformance $(GO_TEST_FLAGS)

stability: go ## Check that sharing labs, the order and load change no verdict
	@hack/tools openclaw chromium
	go test -tags gateway,conformance -count 1 -timeout 0 -v -run '^TestStability' ./hack/conformance $(GO_TEST_FLAGS)

accuracy: go ## Measure what the check of a bot catches, and whether it cries wolf
	@hack/tools openclaw
	go test -tags gateway,conformance -count 1 -timeout 0 -v ./hack/accuracy $(GO_TEST_FLAGS)

##@ Measure

comma := ,
BENCH ?= local,cluster,isolation,watch,red,check,upstream,control-plane
BENCH_FLAGS ?=
bench-parts = $(subst $(comma), ,$(BENCH))
gateway-parts = $(filter-out control-plane,$(bench-parts))

.PHONY: bench bench-build bench-gateway bench-control-plane
bench: $(if $(gateway-parts),bench-gateway) $(if $(filter control-plane,$(bench-parts)),bench-control-plane) ## Print the figures and write bench.json; BENCH=local,watch picks parts

bench-build: build
	go build -o bin/bench ./hack/bench

bench-gateway: bench-build
	@hack/tools openclaw
	@$(if $(filter cluster,$(bench-parts)),hack/cluster status &>/dev/null || trap 'hack/cluster down' EXIT; hack/cluster up; hack/cluster deploy;) \
	bin/bench -parts "$$(tr ' ' , <<<'$(gateway-parts)')" $(BENCH_FLAGS)

bench-control-plane: bench-build
	@hack/tools kubernetes etcd
	KUBEBUILDER_ASSETS="$(CLAWQA_CACHE)/bin" KUBEBUILDER_CONTROLPLANE_START_TIMEOUT=2m bin/bench -parts control-plane $(BENCH_FLAGS)

##@ Local cluster

.PHONY: cluster-check cluster-up cluster-browser cluster-lanes cluster-down
cluster-check:
	@hack/cluster check

cluster-up: cluster-check build ## Start the cluster and deploy the operator
	@hack/cluster up
	@hack/cluster deploy

cluster-browser: ## Load the browser image, for scenarios that need Chromium
	@hack/cluster load browser

cluster-lanes: build ## Load the servers and plugins images, for AIMock and real channel plugins
	@hack/cluster load servers plugins

cluster-down: ## Stop the cluster and delete its state
	@hack/cluster down
