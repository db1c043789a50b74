# `make` builds static binaries into bin/. Other targets: test, test-full, lint, demo, bench, docs, profile, clean.
# PKGS narrows test and lint: make lint PKGS=./gc/...

PKGS ?= ./...
BIN := bin
GOBUILD := -trimpath -tags urfave_cli_no_docs,grpcnotrace
WITH_JDK := JAVA_HOME=$$(.ci/find-jdk) && export JAVA_HOME &&

export CGO_ENABLED := 0

.PHONY: build test test-full lint demo bench docs profile clean

build:
	go build $(GOBUILD) -o $(BIN)/ ./cmd/...

test:
	@$(WITH_JDK) go test $(GOBUILD) -count=1 -timeout 30m $(PKGS)

# Every test on every JDK, with the slow ones: among them each pair of collector, compiler mode, JDK and way to boot.
test-full:
	@for home in $$(.ci/find-jdk --all); do \
		JAVA_HOME=$$home GOVM_FULL=1 go test $(GOBUILD) -count=1 -timeout 2h $(PKGS) || exit; \
	done

lint:
	go tool -modfile=.ci/tools.mod golangci-lint run $(PKGS)

demo: build
	@$(WITH_JDK) examples/demo.sh

# BENCH passes options: make bench BENCH='-only Recursion -scale 2', or BENCH=-collectors
bench:
	@$(WITH_JDK) go run $(GOBUILD) ./examples/bench $(BENCH)

docs:
	go test $(GOBUILD) ./vmd/flags -run TestReference -update
	go test $(GOBUILD) ./tools -run TestTheManualHasTheHelp -update

profile: build
	@$(WITH_JDK) examples/training/train.sh

clean:
	rm -rf bin build
