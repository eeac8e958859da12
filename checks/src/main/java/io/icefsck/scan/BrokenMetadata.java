package io.icefsck.scan;

import io.icefsck.catalog.Catalog;
import io.icefsck.catalog.Pointer;
import io.icefsck.finding.Finding;
import io.icefsck.finding.FindingType;
import io.icefsck.finding.Reach;
import io.icefsck.storage.StorageException;
import io.icefsck.tree.BadMetadataException;
import io.icefsck.tree.PinnedTable;
import org.jspecify.annotations.Nullable;

/** Reports a metadata file that gives no table to walk. */
final class BrokenMetadata {
  private BrokenMetadata() {}

  static void report(RuntimeException failure, Catalog catalog, Pointer pointer, Draft draft) {
    Finding finding = finding(failure);
    PinnedTable earlier =
        finding == null ? null : EarlierMetadata.find(catalog, draft.name, pointer).orElse(null);
    draft.footprint = Footprint.ofUnreadable(pointer, earlier, catalog.storage(draft.name));
    if (finding == null) {
      draft.giveUp(
          failure instanceof StorageException e
              ? e.reason()
              : "Cannot check " + pointer.metadataLocation() + ": " + failure.getMessage() + ".");
      return;
    }
    draft.ledger.withholdOrphans(
        "The metadata file could not be read, so the needed files are unknown.");
    draft.ledger.add(
        withWayBack(finding.at(pointer.metadataLocation()).reaching(Reach.WHOLE_TABLE), earlier));
  }

  static Finding withWayBack(Finding finding, @Nullable PinnedTable earlier) {
    if (earlier == null) {
      return finding.adding("No readable metadata file of this table lies beside it.");
    }
    String file = earlier.pointer().metadataLocation();
    return finding
        .adding("The newest readable one is " + file + ".")
        .with("newest_readable_metadata", file);
  }

  /** Null if the failure proves nothing. */
  private static @Nullable Finding finding(RuntimeException failure) {
    if (failure instanceof BadMetadataException bad) {
      String message = "The metadata file cannot be read: " + bad.getMessage() + ".";
      return switch (bad.kind()) {
        case UNREADABLE -> Finding.of(FindingType.UNREADABLE_METADATA, message);
        case INVALID -> Finding.of(FindingType.INVALID_METADATA, message);
        case UNSUPPORTED -> null;
      };
    }
    return switch (((StorageException) failure).kind()) {
      case ABSENT ->
          Finding.of(
              FindingType.MISSING_METADATA_FILE,
              "The catalog points at a metadata file that is not in storage.");
      case ARCHIVED -> Finding.of(FindingType.ARCHIVED_FILE, "The metadata file is archived.");
      case DENIED, UNAVAILABLE -> null;
    };
  }
}
