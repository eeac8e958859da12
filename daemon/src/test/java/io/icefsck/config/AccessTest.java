package io.icefsck.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icefsck.catalog.TableName;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AccessTest {
  @TempDir Path folder;

  @Test
  void readsEveryKeyAndKeepsTheTokenOutOfItsText() throws IOException {
    Files.writeString(folder.resolve("token"), "\uFEFF0123456789abcdef\r\n");
    Access access =
        read(
            """
            token: ${file:token}
            open_metrics: Yes
            hosts: [" https://Fsck.Example.com:8443/ ", "*.example.org"]
            tls: {certificate: tls.crt, key: /keys/tls.key}
            why: {tables: "sales.*", max_bytes: 2MiB, concurrency: 3}
            """);
    assertThat(access.token()).isEqualTo("0123456789abcdef");
    assertThat(access.openMetrics()).isTrue();
    assertThat(access.hosts()).containsExactly("fsck.example.com", "*.example.org");
    assertThat(access.tls())
        .isEqualTo(new Access.Tls(folder.resolve("tls.crt"), Path.of("/keys/tls.key")));
    assertThat(access.why().maxBytes()).isEqualTo(2 << 20);
    assertThat(access.why().concurrency()).isEqualTo(3);
    assertThat(access.toString()).doesNotContain(access.token());
    assertThat(read("")).isEqualTo(Access.DEFAULTS);
  }

  @Test
  void namesEachMistakeAndNotTheToken() {
    assertThatThrownBy(() -> read("token: hunter2\nhosts: ['*']\ntls: {key: k}\nopen_metrics: 2"))
        .hasMessageContainingAll(
            "line 2: token: It needs at least 16",
            "line 3: hosts: Write a name",
            "line 4: tls needs both",
            "line 5: open_metrics: Write true or false")
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void whyReadsNoTableThatOnlyLooksLikeANamedOne() throws IOException {
    TableName named = new TableName("lake", "sales", "orders");
    List<TableName> fleet =
        List.of(named, new TableName("lake", "SALES", "pay"), new TableName("sales", "hr", "pay"));
    Access.Why why = read("why: {tables: 'sales.*'}").why();
    assertThat(fleet.stream().filter(table -> why.mayRead(table, fleet))).containsExactly(named);
    assertThat(Access.DEFAULTS.why().mayRead(named, fleet)).isFalse();
  }

  private Access read(String section) throws IOException {
    Path file = Files.writeString(folder.resolve("icefsck.yml"), "access:\n" + section.indent(2));
    return Config.read(file, Map.of()).access();
  }
}
