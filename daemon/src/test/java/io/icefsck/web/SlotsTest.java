package io.icefsck.web;

import static io.icefsck.service.Served.soon;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icefsck.finding.SetupException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import org.junit.jupiter.api.Test;

class SlotsTest {
  private static final Executor THREADS = work -> new Thread(work).start();

  @Test
  void refusesWorkBeyondItsSlotsUntilOneIsFree() {
    Slots slots = new Slots(THREADS, () -> 1, Duration.ofMinutes(1));
    Semaphore gate = new Semaphore(0);
    var first = CompletableFuture.supplyAsync(() -> slots.run(() -> pass(gate)), THREADS);
    soon().until(gate::hasQueuedThreads);

    assertThatThrownBy(() -> slots.run(() -> "second")).extracting("status").isEqualTo(429);

    gate.release();
    assertThat(first.join()).isEqualTo("passed");
    assertThat(slots.run(() -> "third")).isEqualTo("third");
  }

  @Test
  void workThatIsOutOfTimeKeepsItsSlotUntilItEnds() {
    List<Runnable> stalled = new ArrayList<>();
    Slots slots = new Slots(stalled::add, () -> 1, Duration.ZERO);
    assertThatThrownBy(() -> slots.run(() -> "late")).extracting("status").isEqualTo(504);
    assertThatThrownBy(() -> slots.run(() -> "next")).extracting("status").isEqualTo(429);

    stalled.get(0).run();
    assertThatThrownBy(() -> slots.run(() -> "late")).extracting("status").isEqualTo(504);
  }

  @Test
  void aFailureReachesTheCallerAndFreesTheSlot() {
    Slots slots = new Slots(THREADS, () -> 1, Duration.ofMinutes(1));
    assertThatThrownBy(
            () ->
                slots.run(
                    () -> {
                      throw new SetupException("No such column.");
                    }))
        .isInstanceOf(SetupException.class);
    assertThat(slots.run(() -> "next")).isEqualTo("next");
  }

  private static String pass(Semaphore gate) {
    gate.acquireUninterruptibly();
    return "passed";
  }
}
