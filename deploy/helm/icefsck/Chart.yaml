apiVersion: v2
name: icefsck
description: fsck for Apache Iceberg. Finds missing files, orphans and expiry risks, and only reads.
type: application
version: 0.1.0
appVersion: "0.1.0"
keywords: [iceberg, lakehouse, monitoring, prometheus]
