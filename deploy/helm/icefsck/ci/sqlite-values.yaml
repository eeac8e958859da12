# The least that works: one catalog, with the state on a volume.
config:
  catalogs:
    - {name: lake, uri: "${CATALOG_URI}"}
existingSecret: catalog
