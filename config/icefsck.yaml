# A sample config. Only `catalogs` is needed; docs/config.md has every key.
# Try yours with: icefsck config check icefsck.yaml

catalogs:
  # Name every catalog whose tables may share files: orphans are judged across all of them.
  - name: lake
    uri: jdbc:postgresql://db.example.com/iceberg
    # Beside a uri, this is where to look for tables that no catalog knows.
    warehouse: s3://example-lake/warehouse
    properties:
      jdbc.user: reader
      jdbc.password: "${CATALOG_PASSWORD}"   # or "${file:/run/secrets/catalog}"
      client.region: eu-west-1

exclude: ["scratch.*"]

# Every rule that matches applies: later values win, and lists add up.
tables:
  - match: "sales.*"
    labels: {team: checkout}                  # for routing alerts
    time_travel: 7d                           # how far back users were promised
    expiry: {older_than: 8d, retain_last: 1}  # what the maintenance job passes

  - match: sales.orders
    freshness: 2h                             # how long it may go without new rows
    consumers:                                # warns before expiry takes what they still need
      - {name: billing, snapshot_id: 7421093846152093811}
      - {name: enrich, spark_checkpoint: "s3://example-jobs/enrich/checkpoint"}

  - match: "logs.*"
    findings: {small-files: off, missing-statistics-file: info}
    upkeep: {manifests: 500}

# The rest is for `icefsck serve`.
schedule:
  interval: 15m

# Without Prometheus, icefsck can push alerts itself.
# alerts:
#   alertmanager: [http://alertmanager:9093]
