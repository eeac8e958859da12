# Unpacks the archive that `mvn -Parchive package` builds. docs/deploy.md has the commands.
FROM eclipse-temurin:17-jre

ARG VERSION=0.1.0
ADD daemon/target/icefsck-${VERSION}.tar.gz /opt/
RUN ln -s "/opt/icefsck-${VERSION}/bin/icefsck" /usr/local/bin/icefsck \
 && "/opt/icefsck-${VERSION}/bin/icefsck-warm-up" \
 && install -d -o 65532 -g 65532 /var/lib/icefsck

LABEL org.opencontainers.image.title="icefsck" \
      org.opencontainers.image.description="fsck for Apache Iceberg" \
      org.opencontainers.image.licenses="Apache-2.0" \
      org.opencontainers.image.version="${VERSION}"

ENV JAVA_OPTS="-XX:MaxRAMPercentage=70"
USER 65532:65532
# The default SQLite state goes into the working directory.
WORKDIR /var/lib/icefsck
EXPOSE 14237
ENTRYPOINT ["icefsck"]
CMD ["serve", "--config=/etc/icefsck/icefsck.yml", "--listen=0.0.0.0:14237"]
