package io.icefsck.checks;

import io.icefsck.tree.ManifestInspector;
import java.util.List;

/** Every check, by kind. A check that is not named here does not run. */
public final class Checks {
  /** Over a manifest's entries as they stream by. */
  public static final List<ManifestInspector> ON_ENTRIES = List.of();

  /** Over what one commit changed. */
  public static final List<CommitCheck> ON_COMMITS = List.of();

  /** Over a whole table: what is wrong with it now. */
  public static final List<TableCheck> ON_TABLES =
      List.of(new BrokenTreeCheck(), new MissingFileCheck(), new PointerCheck());

  /** Over a whole table, once all damage is known: what is due, and what is on its way. */
  public static final List<TableCheck> LOOKING_AHEAD = List.of();

  private Checks() {}
}
