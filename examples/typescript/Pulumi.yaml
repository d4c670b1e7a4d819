name: cert-manager-example
description: cert-manager and a certificate in one run, from TypeScript.
runtime: nodejs
