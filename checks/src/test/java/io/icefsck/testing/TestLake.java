package io.icefsck.testing;

import io.icefsck.catalog.Catalog;
import io.icefsck.catalog.CatalogSettings;
import io.icefsck.catalog.Catalogs;
import io.icefsck.storage.LocationMap;
import io.icefsck.storage.Workers;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;

/** A lakehouse that Iceberg's own library writes, under a JDBC catalog named "lake". */
public final class TestLake implements AutoCloseable {
  public static final Workers WORKERS = new Workers();

  private final String uri;
  private final String warehouse;
  private final Map<String, String> readerProperties;
  private final JdbcCatalog writer = new JdbcCatalog();

  /** SQLite and local disk, both inside {@code folder}. */
  public TestLake(Path folder) {
    this(
        "jdbc:sqlite:" + folder.resolve("catalog.db"),
        folder.resolve("warehouse").toString(),
        Map.of(),
        Map.of());
  }

  /** Any database and storage: Iceberg writes with one login, and icefsck reads with another. */
  public TestLake(
      String uri,
      String warehouse,
      Map<String, String> writerProperties,
      Map<String, String> readerProperties) {
    this.uri = uri;
    this.warehouse = warehouse;
    this.readerProperties = readerProperties;
    Map<String, String> properties = new HashMap<>();
    properties.put("uri", uri);
    properties.put("warehouse", warehouse);
    properties.put(
        "io-impl",
        warehouse.startsWith("s3")
            ? "org.apache.iceberg.aws.s3.S3FileIO"
            : PlainFileIO.class.getName());
    properties.putAll(writerProperties);
    writer.initialize("lake", properties);
  }

  /** An unpartitioned table of {@link TestTable#ORDERS}; properties are keys and values in turn. */
  public TestTable create(String name, String... properties) {
    return create(name, TestTable.ORDERS, PartitionSpec.unpartitioned(), properties);
  }

  public TestTable create(String name, Schema schema, PartitionSpec spec, String... properties) {
    var builder = writer.buildTable(TableIdentifier.parse(name), schema).withPartitionSpec(spec);
    for (int i = 0; i < properties.length; i += 2) {
      builder =
          properties[i].equals("location")
              ? builder.withLocation(properties[i + 1])
              : builder.withProperty(properties[i], properties[i + 1]);
    }
    return new TestTable(this, name, builder.create());
  }

  public TestTable load(String name) {
    return new TestTable(this, name, writer.loadTable(TableIdentifier.parse(name)));
  }

  public String uri() {
    return uri;
  }

  public String warehouse() {
    return warehouse;
  }

  /** Iceberg's catalog, which can write. */
  public JdbcCatalog writer() {
    return writer;
  }

  /** The same catalog as icefsck sees it. */
  public Catalog open() {
    return Catalogs.open(CatalogSettings.ofUri(uri, readerProperties), LocationMap.IDENTITY);
  }

  @Override
  public void close() {
    writer.close();
  }
}
