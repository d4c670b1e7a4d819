crds: true
colour: grey
