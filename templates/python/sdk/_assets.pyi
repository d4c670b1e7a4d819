# An SDK has _assets.py here, which the generator writes.

# What the plugin needs to install the chart and the CRDs: an archive, in base64.
ASSETS: str
