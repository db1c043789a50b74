# `make` builds static binaries into bin/. Other targets: test, lint, demo, bench, docs, clean.
# PKGS narrows test and lint: make lint PKGS=./gc/...

PKGS ?= ./...
GOBUILD := -trimpath -tags urfave_cli_no_docs
WITH_JDK := JAVA_HOME=$$(.ci/find-jdk) && export JAVA_HOME &&

export CGO_ENABLED := 0

.PHONY: build test lint demo bench docs clean

build:
	go build $(GOBUILD) -o bin/ ./cmd/...

test:
	@$(WITH_JDK) go test $(GOBUILD) -timeout 30m $(PKGS)

lint:
	go tool -modfile=.ci/tools.mod golangci-lint run $(PKGS)

demo: build
	@$(WITH_JDK) examples/demo.sh

# BENCH passes options: make bench BENCH='-flags -Xint -only Recursion'
bench: build
	@$(WITH_JDK) go run $(GOBUILD) ./examples/bench $(BENCH)

docs:
	go test $(GOBUILD) ./vmd/flags -run TestReference -update

clean:
	rm -rf bin build
