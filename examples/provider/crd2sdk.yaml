# yaml-language-server: $schema=https://raw.githubusercontent.com/crd2sdk/crd2sdk/main/gen/config/crd2sdk.schema.json
name: beacon
version: 0.1.0
chart:
  ref: beacon
  repo: http://127.0.0.1:8879
  version: 1.0.0
go:
  out: sdk
  module: example.com/beacon-sdk.git/sdk
