version: "2"

run:
  build-tags: [urfave_cli_no_docs, grpcnotrace]
  allow-parallel-runners: true

formatters:
  enable: [gofmt]

# gosec is left out: a VM uses unsafe and narrowing conversions on purpose, everywhere.
linters:
  default: standard
  enable:
    - bidichk
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gochecknoinits
    - gocritic
    - intrange
    - lll
    - misspell
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - usetesting
    - wastedassign
  settings:
    errcheck:
      exclude-functions:
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    gocritic:
      disabled-checks: [ifElseChain, singleCaseSwitch]
    govet:
      # The Java heap and stacks are mapped memory, which Go's collector neither sees nor moves.
      disable: [unsafeptr]
    lll:
      line-length: 120
      tab-width: 4
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-as-argument
        - name: error-naming
        - name: error-return
        - name: indent-error-flow
        - name: package-comments
        - name: range
        - name: receiver-naming
        - name: superfluous-else
        - name: unreachable-code
        - name: var-declaration
    staticcheck:
      # ST1005: errors carry Java's and HotSpot's messages, which start with a capital.
      checks: [all, -ST1000, -ST1003, -ST1005, -ST1020, -ST1021, -ST1022, -QF1001, -QF1008]
    # Imports run one way: cmd > vmd > runtime > gc; vmd > attach > proto; cmd > tools > attach > proto.
    depguard:
      rules:
        gc:
          files: ["${base-path}/gc/**"]
          deny:
            - { pkg: govm/runtime, desc: a collector reaches the runtime only through gc.Host }
            - &vmd { pkg: govm/vmd, desc: only govmd links the daemon }
            - &tools { pkg: govm/tools, desc: only the tools' commands import the tools }
            - &attach { pkg: govm/attach, desc: wire types stay in vmd and the tools }
            - &proto { pkg: govm/proto, desc: wire types stay in vmd and the tools }
        runtime:
          files: ["${base-path}/runtime/**", "!$test"]
          deny: [*vmd, *tools, *attach, *proto]
        jit-neutral:
          files:
            - ${base-path}/runtime/**
            - "!${base-path}/runtime/jit/target.go"
            - "!${base-path}/runtime/jit/{amd64,arm64}/**"
          deny:
            - { pkg: govm/runtime/jit/amd64, desc: &neutral only jit/target.go names a back end }
            - { pkg: govm/runtime/jit/x86, desc: *neutral }
            - { pkg: govm/runtime/jit/arm64, desc: *neutral }
            - { pkg: govm/runtime/jit/a64, desc: *neutral }
        jit-back-end:
          files: ["${base-path}/runtime/jit/{amd64,arm64,masm}/**", "!$test"]
          deny:
            - { pkg: govm/runtime/jit/lower, desc: &selection a back end only selects and encodes }
            - { pkg: govm/runtime/class, desc: *selection }
            - { pkg: govm/runtime/meta, desc: *selection }
        # Inside runtime, a package imports only those that come after it here.
        runtime-vm:
          files: ["${base-path}/runtime/vm/**", "!$test"]
          deny: [&startup { pkg: govm/runtime/startup }]
        runtime-native:
          files: ["${base-path}/runtime/native/**", "!$test"]
          deny: [*startup, &vm { pkg: govm/runtime/vm }]
        runtime-inspect:
          files: ["${base-path}/runtime/inspect/**", "!$test"]
          deny: [*startup, *vm, &native { pkg: govm/runtime/native }]
        runtime-gchost:
          files: ["${base-path}/runtime/gchost/**", "!$test"]
          deny: [*startup, *vm, *native, &inspect { pkg: govm/runtime/inspect }]
        runtime-tracer:
          files: ["${base-path}/runtime/tracer/**", "!$test"]
          deny: [*startup, *vm, *native, *inspect]
        runtime-jvmti:
          files: ["${base-path}/runtime/jvmti/**", "!$test"]
          deny: [*startup, *vm, *native]
        runtime-redefine:
          files: ["${base-path}/runtime/redefine/**", "!$test"]
          deny: [*startup, *vm, *native, *inspect]
        runtime-sampler:
          files: ["${base-path}/runtime/sampler/**", "!$test"]
          deny: [*startup, *vm, *native, *inspect, &gchost { pkg: govm/runtime/gchost }]
        runtime-exec:
          files: ["${base-path}/runtime/exec/**", "!$test"]
          deny: [*startup, *vm, *native, *inspect, *gchost, &sampler { pkg: govm/runtime/sampler }]
        runtime-debug:
          files: ["${base-path}/runtime/debug/**", "!$test"]
          deny: [*startup, *vm, *native, *inspect, *gchost, *sampler, &exec { pkg: govm/runtime/exec }]
        runtime-continuation:
          files: ["${base-path}/runtime/continuation/**", "!$test"]
          deny: [*startup, *vm, *native, *inspect, *gchost, *sampler, *exec, { pkg: govm/runtime/debug }]
        runtime-javathread:
          files: ["${base-path}/runtime/javathread/**", "!$test"]
          deny: [*startup, *vm, *native, *inspect, *gchost, *sampler, *exec, &continuation { pkg: govm/runtime/continuation }]
        runtime-loader:
          files: ["${base-path}/runtime/loader/**", "!$test"]
          deny: [*startup, *vm, *native, *inspect, *gchost, *sampler, *exec, *continuation, &javathread { pkg: govm/runtime/javathread }]
        runtime-env:
          files: ["${base-path}/runtime/env/**", "!$test"]
          deny: [*startup, *vm, *native, *inspect, *gchost, *sampler, *exec, *continuation, *javathread, &loader { pkg: govm/runtime/loader }]
        runtime-stack:
          files: ["${base-path}/runtime/stack/**", "!$test"]
          deny: [*startup, *vm, *native, *inspect, *gchost, *sampler, *exec, *continuation, *javathread, *loader, &env { pkg: govm/runtime/env }]
        runtime-jit:
          files: ["${base-path}/runtime/jit/**", "!$test"]
          deny: [*startup, *vm, *native, *inspect, *gchost, *sampler, *exec, *continuation, *javathread, *loader, *env, &stack { pkg: govm/runtime/stack }]
        runtime-base:
          files: ["${base-path}/runtime/{cc,class*,code,deps,event,flat,interp,intrinsic,meta,slots,thread,verify}/**", "!$test"]
          deny: [*startup, *vm, *native, *inspect, *gchost, *sampler, *exec, *continuation, *javathread, *loader, *env, *stack, &jit { pkg: govm/runtime/jit }]
        vmd:
          files: ["${base-path}/vmd/**", "!$test"]
          deny: [*tools]
        tools:
          # The generator of the man pages is no tool: it describes govmd too.
          files: ["${base-path}/tools/**", "${base-path}/cmd/goj*/**", "!${base-path}/tools/manual/**", "!$test"]
          deny:
            - *vmd
            - &runtime { pkg: govm/runtime, desc: no tool links the VM }
            - &gc { pkg: govm/gc, desc: no tool links the VM }
        attach:
          files: ["${base-path}/attach/**", "!$test"]
          deny: [*vmd, *runtime, *gc, *tools]
        proto:
          files: ["${base-path}/proto/**"]
          deny: [*vmd, *runtime, *gc, *tools, *attach]
        internal:
          files: ["${base-path}/internal/**"]
          deny:
            - { pkg: govm/vmd, desc: &lowest internal lies below everything }
            - { pkg: govm/runtime, desc: *lowest }
            - { pkg: govm/gc, desc: *lowest }
            - { pkg: govm/tools, desc: *lowest }
            - { pkg: govm/attach, desc: *lowest }
            - { pkg: govm/proto, desc: *lowest }
  exclusions:
    presets: [std-error-handling]
    rules:
      # Much of these is reached only from assembly and from Go's runtime, which the linter does not follow.
      - { path: "^(runtime/cc|internal/prestart)/[^/]*$", linters: [unused] }

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
