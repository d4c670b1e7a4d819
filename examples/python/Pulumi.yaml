name: cert-manager-example
runtime:
  name: python
  options:
    virtualenv: venv
