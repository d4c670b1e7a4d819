apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: backups
resources:
  - backup.yaml
  - crd.yaml
  - namespace.yaml
