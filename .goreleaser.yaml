# `make dist` runs this, after it has filled build/share and set VERSION. Nothing is published.
version: 2
project_name: govm

snapshot:
  version_template: "{{ .Env.VERSION }}"

builds:
  - &program
    id: govmd
    binary: bin/govmd
    main: ./cmd/govmd
    env: [CGO_ENABLED=0]
    flags: [-trimpath, "-tags={{ .Env.TAGS }}"]
    ldflags: [-s -w]
    goos: [linux]
    goarch: [amd64, arm64]
  - { <<: *program, id: gojps, binary: bin/gojps, main: ./cmd/gojps }
  - { <<: *program, id: gojstat, binary: bin/gojstat, main: ./cmd/gojstat }
  - { <<: *program, id: gojmap, binary: bin/gojmap, main: ./cmd/gojmap }
  - { <<: *program, id: gojinfo, binary: bin/gojinfo, main: ./cmd/gojinfo }
  - { <<: *program, id: gojstack, binary: bin/gojstack, main: ./cmd/gojstack }
  - { <<: *program, id: gojcmd, binary: bin/gojcmd, main: ./cmd/gojcmd }
  - { <<: *program, id: gojdoctor, binary: bin/gojdoctor, main: ./cmd/gojdoctor }
  - { <<: *program, id: gojtop, binary: bin/gojtop, main: ./cmd/gojtop }
  - { <<: *program, id: gojstatd, binary: bin/gojstatd, main: ./cmd/gojstatd }
  - { <<: *program, id: gojtools, binary: bin/gojtools, main: ./tools/gojtools }

# An archive unpacks to bin/ and share/, as `make install` lays them out.
archives:
  - id: all
    ids: &separate [govmd, gojps, gojstat, gojmap, gojinfo, gojstack, gojcmd, gojdoctor, gojtop, gojstatd]
    name_template: "govm_{{ .Version }}_linux_{{ .Arch }}"
    wrap_in_directory: true
    builds_info: &root { owner: root, group: root }
    files:
      - { src: build/share, dst: share, info: *root }
  - id: tools
    name_template: "govm-tools_{{ .Version }}_linux_{{ .Arch }}"
    ids: [gojtools]
    wrap_in_directory: true
    builds_info: *root
    files:
      - { src: build/links/*, dst: bin, info: *root }
      - { src: build/share/man/man1/goj*, dst: share/man/man1, info: *root }
      - { src: build/share/bash-completion/completions/goj*, dst: share/bash-completion/completions, info: *root }
      - { src: build/share/zsh/site-functions/_goj*, dst: share/zsh/site-functions, info: *root }
      - { src: build/share/fish/vendor_completions.d/goj*, dst: share/fish/vendor_completions.d, info: *root }

nfpms:
  - formats: [deb]
    ids: *separate
    file_name_template: "govm_{{ .Version }}_{{ .Arch }}"
    maintainer: govm <govm@example.invalid> # the format demands one
    section: java
    priority: optional
    description: |
      Java virtual machine in Go, with diagnostic tools
      govmd runs Java programs on the class library of an installed JDK 17, 21 or 25.
      The tools inspect govmd and HotSpot, and need no JDK.
    recommends:
      - openjdk-17-jre-headless | openjdk-21-jre-headless | openjdk-25-jre-headless
    bindir: /usr
    contents:
      - { src: build/share/man, dst: /usr/share/man }
      - { src: build/share/bash-completion, dst: /usr/share/bash-completion }
      - { src: build/share/zsh/site-functions, dst: /usr/share/zsh/vendor-completions }
      - { src: build/share/fish, dst: /usr/share/fish }
      - { src: build/share/doc, dst: /usr/share/doc }

checksum:
  name_template: SHA256SUMS
