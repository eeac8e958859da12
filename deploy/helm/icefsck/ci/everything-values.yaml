# Active and standby on PostgreSQL, with a token, TLS and every optional object.
replicaCount: 2
image: {registry: registry.example.com, repository: data/icefsck}
imagePullSecrets: [{name: registry}]
config:
  catalogs:
    - {name: lake, uri: "${CATALOG_URI}"}
  tables:
    - match: "sales.*"
      labels: {team: checkout}
  access:
    hosts: fsck.example.com
    why: {tables: ["sales.*"]}
  state: {retention: 30d}
existingSecret: catalog
interval: 1h
state: {existingSecret: state}
token: {existingSecret: token}
tls: {existingSecret: certificate}
serviceAccount:
  annotations: {eks.amazonaws.com/role-arn: "arn:aws:iam::111122223333:role/icefsck"}
ingress:
  enabled: true
  className: nginx
  annotations: {nginx.ingress.kubernetes.io/backend-protocol: HTTPS}
  hosts: [icefsck.example.com]
  tls: [{secretName: public-certificate, hosts: [icefsck.example.com]}]
networkPolicy:
  enabled: true
  from: [{namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: monitoring}}}]
serviceMonitor: {enabled: true, labels: {release: monitoring}}
prometheusRule: {enabled: true, additionalLabels: {release: monitoring}}
dashboard: {enabled: true}
podLabels: {team: platform}
nodeSelector: {kubernetes.io/os: linux}
tolerations: [{key: batch, operator: Exists}]
priorityClassName: low
extraArgs: [--orphan-min-age=7d]
extraEnv: [{name: AWS_REGION, value: eu-west-1}]
