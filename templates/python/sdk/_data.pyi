# An SDK has _data.py here, which the generator writes.

# The package of the plugin that serves this SDK.
PLUGIN: str
PLUGIN_VERSION: str
PLUGIN_URL: str
PACKAGE: str
VERSION: str
PARAMETER: str

# The name of the SDK's error hook.
HOOK_NAME: str

# The stack configuration that sets the deadline, and the deadline where nothing does.
DEADLINE_KEY: str
DEFAULT_DEADLINE: str
