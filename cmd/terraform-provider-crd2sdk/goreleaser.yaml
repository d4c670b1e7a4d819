# The provider's release, as the Terraform and OpenTofu registries read one. They want a repository of this name, with
# signed checksums of the provider alone. Run it from the root: goreleaser release --config cmd/terraform-provider-crd2sdk/goreleaser.yaml
version: 2
project_name: terraform-provider-crd2sdk

builds:
  - main: ./cmd/terraform-provider-crd2sdk
    binary: "{{ .ProjectName }}_v{{ .Version }}"
    env:
      - CGO_ENABLED=0
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags:
      - -trimpath
    ldflags:
      - -s -w -X github.com/crd2sdk/crd2sdk/internal/version.release=v{{ .Version }}
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [zip]
    name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    files: [LICENSE]

checksum:
  name_template: "{{ .ProjectName }}_{{ .Version }}_SHA256SUMS"
  extra_files: &manifest
    - glob: cmd/terraform-provider-crd2sdk/registry-manifest.json
      name_template: "{{ .ProjectName }}_{{ .Version }}_manifest.json"

signs:
  - artifacts: checksum
    args: [--batch, --local-user, "{{ .Env.GPG_FINGERPRINT }}", --output, "${signature}", --detach-sign, "${artifact}"]

release:
  github:
    owner: crd2sdk
    name: terraform-provider-crd2sdk
  extra_files: *manifest
  prerelease: auto
