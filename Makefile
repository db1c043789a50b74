# `make` builds static binaries into bin/. Other targets: install, uninstall, dist, test, test-race, test-full,
# test-arm64, test-arm64-compiler, test-install, fuzz, lint, demo, bench, soak, docs, profile, clean.
# PKGS narrows test and lint: make lint PKGS=./gc/...  TESTFLAGS goes to go test.

PKGS ?= ./...
BIN := bin
# One flag for the linker. The tests give one.
LINK :=
PREFIX ?= /usr/local
TAGS := urfave_cli_no_docs,grpcnotrace
GOBUILD := -trimpath -tags $(TAGS)
WITH_JDK := JAVA_HOME=$$(.ci/find-jdk) && export JAVA_HOME &&

export CGO_ENABLED := 0

.PHONY: all build share install uninstall dist test-programs test test-race test-full test-arm64 test-install
.PHONY: build-arm64 test-arm64-compiler fuzz lint demo bench soak docs profile clean

all: build share

build:
	go build $(GOBUILD) $(if $(LINK),-ldflags=$(LINK)) -o $(BIN)/ ./cmd/...

# What is installed beside the programs: man pages, completions and the manual, with the files that it links to.
# The generator is built, since go run would not tell it the version.
share:
	rm -rf build/share
	go build $(GOBUILD) -o build/manual ./tools/manual
	build/manual build/share
	gzip -9n build/share/man/man1/*
	mkdir -p build/share/doc/govm
	cp -r --parents *.md docs $$(find examples -name '*.java') examples/agent/manifest.txt examples/native/checksum.c \
		examples/gojstatd proto/govm build/share/doc/govm
	chmod -R u=rwX,go=rX build/share

PROGRAMS := $(notdir $(wildcard cmd/*))
# Not every shell expands the ~ of PREFIX=~/.local.
ROOT = $(DESTDIR)$(patsubst ~/%,$(HOME)/%,$(PREFIX))

# Under sudo, Go is often not on the PATH. Then this installs what `make` has built.
install: $(if $(shell command -v go),all)
	@test -d build/share || { echo "Run make first, with Go on the PATH." >&2; exit 1; }
	install -D -t "$(ROOT)/bin" $(addprefix $(BIN)/,$(PROGRAMS))
	rm -rf "$(ROOT)/share/doc/govm"
	find build/share -type f -printf '%P\n' | xargs -I{} install -D -m 644 build/share/{} "$(ROOT)/share/{}"
	chmod 755 "$(ROOT)"/share/doc/govm/examples/*/*.sh

uninstall:
	rm -rf "$(ROOT)/share/doc/govm"
	for name in $(PROGRAMS); do \
		rm -f "$(ROOT)/bin/$$name" "$(ROOT)/share/man/man1/$$name.1.gz" "$(ROOT)/share/bash-completion/completions/$$name" \
			"$(ROOT)/share/zsh/site-functions/_$$name" "$(ROOT)/share/fish/vendor_completions.d/$$name.fish" || exit; \
	done

# Archives, Debian packages and checksums in dist/, named after the version that the programs report.
dist: all
	rm -rf build/links && mkdir build/links
	for name in $(filter goj%,$(PROGRAMS)); do ln -s gojtools build/links/$$name || exit; done
	umask 022 && goreleaser=$$(.ci/find-goreleaser) && VERSION=$$($(BIN)/gojps --version | cut -d' ' -f2) TAGS=$(TAGS) \
		"$$goreleaser" release --snapshot --clean

# A test that then lacks its program skips, or fails if CI=true.
test-programs:
	@.ci/get-test-programs || echo "Could not get all the programs that tests need." >&2

test test-full: export PATH := $(PATH):$(CURDIR)/build/programs/usr/bin

# The property tests draw the same cases each time, but in test-full.
test test-race: export RAPID_SEED ?= 1

test: test-programs
	@$(WITH_JDK) go test $(GOBUILD) -count=1 -timeout 30m $(TESTFLAGS) $(PKGS)

# The race detector sees only Go's memory, so these are the packages that share that between goroutines.
# It turns on checkptr, which refuses pointers into mapped memory.
RACE_PKGS ?= ./internal/topic ./gc/work ./gc/space ./runtime/thread ./attach/perfdata ./attach/server ./tools/jstatd

test-race: test-programs
	@$(WITH_JDK) CGO_ENABLED=1 go test $(GOBUILD) -race -gcflags=govm/...=-d=checkptr=0 -count=1 $(TESTFLAGS) $(RACE_PKGS)

# Every test on every JDK, with the slow ones. Among them is each pair of collector, compiler mode, JDK, cache, agent,
# debugger, recorder and calls of C.
test-full: test-programs
	@for home in $$(.ci/find-jdk --all); do \
		JAVA_HOME=$$home GOVM_FULL=1 go test $(GOBUILD) -count=1 -timeout 2h $(PKGS) || exit; \
	done

# qemu lacks the multicast options that the first four set, and can deadlock in the many forks of the others.
UNEMULATED := TestEachCollector/library/^(Sockets|PlainSockets|SocketChannels|OnlyIPv4AndPoll|Children|Processes)$$
# The arm64 packages that it fetches have neither FreeType nor Kerberos.
UNEMULATED := $(UNEMULATED)|TestEachCollector/library/^(Drawing|SystemProviders)$$
ARM64_TEST := .ci/on-arm64 go test $(GOBUILD) -count=1 -timeout 1h

test-arm64: test-arm64-compiler
	$(ARM64_TEST) ./runtime/native/... ./runtime/thread
	$(ARM64_TEST) ./vmd ./vmd/service -skip '$(UNEMULATED)' -run '$(subst $() ,|,$(strip \
		TestEachCollector$$/(core|dynamic|library|standins)/./G1 \
		TestEachCollector$$/threads \
		TestEachCollectorStartsFromASnapshot TestHeapUnderEachCollector TestCommands TestThreadsAsOnHotSpot))'

# What .ci/govmd-arm64 runs, and the tools for this processor.
build-arm64: build
	.ci/get-arm64
	GOARCH=arm64 go build $(GOBUILD) $(if $(LINK),-ldflags=$(LINK)) -o build/arm64/ ./cmd/govmd

# A slice of the compiler's tests, in which only govmd is emulated. The processor of the second run has no LSE.
EMULATED_TEST := GOVM_ARM64=1 JAVA_HOME=$(CURDIR)/build/arm64/usr/lib/jvm/java-17-openjdk-amd64 \
	go test $(GOBUILD) -count=1 ./vmd
EMULATED_HOT := ChecksInLoops|CompiledArithmetic|MediumRanges|RacingInvalidation|Stubbed|VectorLoops

test-arm64-compiler:
	.ci/get-arm64
	$(EMULATED_TEST) -run 'TestPrograms$$/hot/($(EMULATED_HOT))/G1|TestRandomPrograms/./background'
	QEMU_CPU=cortex-a72 $(EMULATED_TEST) -run 'TestPrograms$$/hot/(Atomics|LiveReferences)/Z|TestAnUpdateOfReadOnly'

test-install:
	@$(WITH_JDK) .ci/check-install

# Each fuzz target in turn: make fuzz FUZZTIME=30s PKGS=./tools/... FUZZ=Dumps
fuzz:
	@$(WITH_JDK) FUZZFLAGS="$(GOBUILD) $(FUZZFLAGS)" .ci/fuzz $(PKGS)

# With the flags of the build, the linter finds the packages compiled already. Its own cache has paths, and so is not shared.
lint: export GOLANGCI_LINT_CACHE := $(CURDIR)/build/lint
lint:
	GOFLAGS="$$(go env GOFLAGS) -trimpath" go tool -modfile=.ci/tools.mod golangci-lint run $(PKGS)
	GOARCH=arm64 go vet $(GOBUILD) -asmdecl $(PKGS)

demo: build
	@$(WITH_JDK) examples/demo.sh

# BENCH passes options: make bench BENCH='-only Recursion -scale 2', or BENCH=-collectors
bench:
	@$(WITH_JDK) go run $(GOBUILD) ./examples/bench $(BENCH)

# Thirty minutes of Tomcat and H2 under all collectors and tools. SOAK passes options: make soak SOAK='-time 3m -collectors G1'
soak:
	@$(WITH_JDK) go run $(GOBUILD) ./examples/soak $(SOAK)

docs:
	go test $(GOBUILD) ./vmd/flags -run TestReference -update
	go test $(GOBUILD) ./tools/manual -run TestTheManualHasTheHelp -update

profile: build
	@$(WITH_JDK) examples/training/train.sh

clean:
	rm -rf bin build dist
