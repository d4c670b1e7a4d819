version: 2
project_name: crd2sdk

builds:
  - &build
    id: crd2sdk
    main: ./cmd/crd2sdk
    env:
      - CGO_ENABLED=0
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags:
      - -trimpath
    ldflags:
      - -s -w -X github.com/crd2sdk/crd2sdk/internal/version.release=v{{ .Version }}
    mod_timestamp: "{{ .CommitTimestamp }}"
  - <<: *build
    id: plugin
    binary: pulumi-resource-crd2sdk
    main: ./cmd/pulumi-resource-crd2sdk

archives:
  # Pulumi downloads this name, in this format on every platform.
  - id: plugin
    ids: [plugin]
    formats: [tar.gz]
    name_template: pulumi-resource-crd2sdk-v{{ .Version }}-{{ .Os }}-{{ .Arch }}
    files: [LICENSE]
  - id: crd2sdk
    ids: [crd2sdk]
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - README.md
      - docs/*.md
      - src: gen/config/crd2sdk.schema.json
        strip_parent: true

checksum:
  name_template: checksums.txt

release:
  github:
    owner: crd2sdk
    name: crd2sdk
  prerelease: auto
