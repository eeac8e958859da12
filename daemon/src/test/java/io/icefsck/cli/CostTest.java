package io.icefsck.cli;

import static io.icefsck.cli.Run.icefsck;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.icefsck.testing.Damage;
import io.icefsck.testing.FaultProxy;
import io.icefsck.testing.LakeTest;
import io.icefsck.testing.TestLake;
import io.icefsck.testing.TestS3;
import io.icefsck.testing.TestTable;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class CostTest extends LakeTest {
  @Test
  void theEstimateFollowsTheConfigAndThePrices() throws IOException {
    table("db.t").append(1, 2);
    String hourly = "schedule: {interval: 1h}\ncost: {poll: off, %s}";

    JsonNode always = estimate(hourly.formatted("cache: off"), "--list-price=1", "--get-price=0");
    assertThat(always.at("/requests_per_month/list").asInt()).isEqualTo(720);
    assertThat(always.at("/purposes/manifests/requests_per_month/get").asInt()).isEqualTo(1440);
    assertThat(always.at("/dollars_per_month").asDouble()).isEqualTo(0.72);
    assertThat(always.at("/tables/0/objects").asInt()).isEqualTo(5);

    String lists = "/purposes/listings/requests_per_month/list";
    assertThat(estimate(hourly.formatted("listing_interval: 1d")).at(lists).asInt()).isEqualTo(30);
    JsonNode tight = estimate(hourly.formatted("daily_requests: 12"));
    assertThat(tight.at(lists).asInt()).isEqualTo(180);
    assertThat(tight.at("/notes").toString()).contains("allows 25.0% of the listings");
  }

  @Test
  void aTableThatCannotBeReadIsNamedAndTheRestIsPriced() {
    table("db.sound").append(1, 2);
    Damage.delete(table("db.broken").metadataFile());

    Run run = icefsck("estimate", "--catalog", lake.uri());

    assertThat(run.exit()).isEqualTo(8);
    assertThat(run.out())
        .contains("About $0.03 a month for 1 table.", "db.broken could not be read", "as if on S3");
  }

  @Test
  void whatCannotWorkIsRefused() throws IOException {
    TestTable table = table("db.t");
    for (String option :
        List.of(
            "--list-price=-1",
            "--get-price=NaN",
            "--cache=s3://bucket/cache",
            "--cache=" + table.iceberg().location() + "/cache",
            "--config=" + config("cost: {daily_requests: 0}"))) {
      Run run = icefsck("estimate", "--catalog", lake.uri(), option);
      assertThat(run.exit()).as(option).isEqualTo(16);
      assertThat(run.out()).isEmpty();
    }
  }

  @Test
  @Tag("server")
  void everyCommandReadsThroughTheCache() throws IOException {
    TestS3 s3 = TestS3.seaweed();
    try (TestLake remote = s3.newLake(Files.createDirectory(folder.resolve("remote")));
        FaultProxy proxy = new FaultProxy(s3.endpoint())) {
      remote.create("db.t", "write.format.default", "avro").append(1, 2);
      for (String command : List.of("estimate", "check", "tree", "orphans", "expiry")) {
        List<String> args = new ArrayList<>(List.of(command, "db.t", "--catalog", remote.uri()));
        args.add("--cache=" + folder.resolve("cache"));
        s3.reader().forEach((key, value) -> args.add("--property=" + key + "=" + value));
        args.add("--property=s3.endpoint=" + proxy.endpoint());

        assertThat(icefsck(args.toArray(String[]::new)).exit()).as(command).isZero();
        assertThat(proxy.seen("GET .*\\.avro")).as(command).hasSize(2);
      }
    }
  }

  private JsonNode estimate(String yaml, String... more) throws IOException {
    List<String> args = new ArrayList<>(List.of("estimate", "--json", "--catalog", lake.uri()));
    args.add("--config=" + config(yaml));
    args.addAll(List.of(more));
    return icefsck(args.toArray(String[]::new)).json();
  }

  private String config(String yaml) throws IOException {
    return Files.writeString(folder.resolve("icefsck.yml"), yaml).toString();
  }
}
