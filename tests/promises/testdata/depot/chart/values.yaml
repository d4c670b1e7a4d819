# Ship the Bin CRD.
installCRDs: true
auth:
  # Who signs in, as in ${USER}.
  user: nobody
  password: ""
retries: 3
verbose: true
# A name that a module block reserves.
version: one
