# `make generate` is the main job. `make test` installs what it needs under .tools/ and runs everything.

export PATH := $(CURDIR)/.tools/bin:$(CURDIR)/.tools/conda/bin:$(PATH)
# A cache shared with another checkout gives findings with that checkout's paths, which escape the filters.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.tools/lint-cache
ifdef CORPUS
override CORPUS := $(abspath $(CORPUS))
export CORPUS
endif

CRD2SDK := $(CURDIR)/bin/crd2sdk
TSC := tests/internal/npm/node_modules/.bin/tsc -p tests/internal/npm/tsconfig.templates.json

.PHONY: generate build templates tools check-sample test-sdks test lint corpus bench

generate: build
	@set -e; for config in crds/*/crd2sdk.yaml; do $(CRD2SDK) generate --config $$config; done

# Without a version stamp, so that the committed locks do not change with each commit.
build:
	go build -buildvcs=false -o $(CRD2SDK) ./cmd/crd2sdk

# The TypeScript client is committed as compiled, so that the generator needs no Node.js.
templates:
	tests/internal/npm/install
	rm -rf templates/nodejs/built
	$(TSC)

tools:
	tests/tools/install
	tests/internal/pip/install
	tests/tools/plugins

check-sample: build
	$(CRD2SDK) check --config crds/orchard/crd2sdk.yaml

test-sdks: generate
	@set -e; for config in tests/internal/sdks/*/crd2sdk.yaml; do $(CRD2SDK) generate --config $$config; done
	cd tests && go run ./internal/sdks/index/write

test: tools test-sdks
	go vet ./out/...
	go test $(TESTFLAGS) ./...
	cd tests && go test $(TESTFLAGS) -count=1 -parallel 16 -timeout 40m ./...

lint: tools test-sdks
	golangci-lint run ./...
	cd tests && golangci-lint run ./...
	tests/internal/npm/install
	rm -rf .tools/built && $(TSC) --outDir .tools/built
	diff -r .tools/built templates/nodejs/built || { echo 'Run `make templates`.'; exit 1; }
	.tools/python/bin/ruff check --no-cache . && .tools/python/bin/ruff format --no-cache --check .
	.tools/python/bin/mypy --strict --cache-dir .tools/mypy-cache templates/python/sdk

corpus:
	cd tests && go run ./corpus/report $(CORPUS) $(PROJECTS)

bench: build
	cd tests && go run ./bench -crd2sdk $(CRD2SDK) $(BENCHFLAGS) $(CORPUS) $(PROJECTS)
