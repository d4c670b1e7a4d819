extras:
  enabled: false
