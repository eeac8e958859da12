package io.icefsck.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.DriverManager;
import java.sql.SQLException;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Other tests prove that icefsck only reads by running it under these logins. */
@Tag("server")
class TestServersTest {
  @Test
  void theReadersLoginsCannotWrite() throws SQLException {
    try (TestLake lake = TestS3.seaweed().newLake(TestPostgres.shared());
        S3FileIO io = new S3FileIO();
        var connection = DriverManager.getConnection(lake.uri(), "reader", "reader-secret");
        var statement = connection.createStatement()) {
      TestTable table = lake.create("sales.orders");
      String file = table.append(1, 3).location();
      io.initialize(TestS3.seaweed().reader());

      assertThatThrownBy(() -> io.deleteFile(file)).hasMessageContaining("403");
      assertThatThrownBy(() -> statement.execute("DELETE FROM iceberg_tables"))
          .hasMessageContaining("permission denied");
      assertThat(io.newInputFile(file).exists()).isTrue();
      assertThat(statement.executeQuery("SELECT * FROM iceberg_tables").next()).isTrue();
    }
  }
}
