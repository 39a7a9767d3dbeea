# The suite reads the config in its own namespace, and Flux the image in its own.
resources: [suite, flux]
