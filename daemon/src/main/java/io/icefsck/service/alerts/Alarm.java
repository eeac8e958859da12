package io.icefsck.service.alerts;

import io.icefsck.finding.FindingType;
import io.icefsck.finding.Severity;

/** The kinds of alert that the daemon pushes, named as the rules for Prometheus name them. */
public enum Alarm {
  FILES_MISSING("IcefsckFilesMissing", Severity.ERROR, "Files that readers need are missing."),
  FILES_UNREADABLE(
      "IcefsckFilesUnreadable", Severity.ERROR, "Files that readers need cannot be read."),
  WRONG_ROWS("IcefsckWrongRows", Severity.ERROR, "Readers get wrong rows."),
  CONSUMER_BROKEN("IcefsckConsumerBroken", Severity.ERROR, "Expiry has taken what a reader needs."),
  MANY_TABLES_DAMAGED(
      "IcefsckManyTablesDamaged", Severity.ERROR, "Many tables are damaged at once."),
  HISTORY_DAMAGED(
      "IcefsckHistoryDamaged",
      Severity.WARNING,
      "Files that only history needs are missing or unreadable."),
  METADATA_SUSPECT("IcefsckMetadataSuspect", Severity.WARNING, "Metadata and files disagree."),
  POINTER_SUSPECT(
      "IcefsckPointerSuspect", Severity.WARNING, "A table's pointer or location is wrong."),
  EXPIRY_RISK(
      "IcefsckExpiryRisk", Severity.WARNING, "Expiry or a bucket rule is about to do harm."),
  NOT_CHECKED("IcefsckTableNotChecked", Severity.WARNING, "A table has not been checked lately."),
  CATALOG_DOWN("IcefsckCatalogDown", Severity.WARNING, "A catalog cannot be read."),
  ORPHAN_FILES("IcefsckOrphanFiles", Severity.INFO, "Storage holds files that no table needs."),
  CATALOG_DRIFT(
      "IcefsckCatalogDrift", Severity.INFO, "A table has left its catalog, or is in none."),
  MAINTENANCE_DUE("IcefsckMaintenanceDue", Severity.INFO, "Maintenance is due.");

  private final String title;
  private final Severity severity;
  private final String summary;

  Alarm(String title, Severity severity, String summary) {
    this.title = title;
    this.severity = severity;
    this.summary = summary;
  }

  /** The alert for a finding, also one that the config has given another severity. */
  public static Alarm of(FindingType type, Severity severity) {
    if (type == FindingType.TABLE_VANISHED || type == FindingType.UNREGISTERED_TABLE) {
      return CATALOG_DRIFT;
    }
    if (severity == Severity.ERROR) {
      return switch (type.harm()) {
        case MISSING -> FILES_MISSING;
        case UNREADABLE -> FILES_UNREADABLE;
        case EXPIRY -> CONSUMER_BROKEN;
        default -> WRONG_ROWS;
      };
    }
    if (type == FindingType.ORPHAN_FILE) {
      return ORPHAN_FILES;
    }
    return severity == Severity.INFO
        ? MAINTENANCE_DUE
        : switch (type.harm()) {
          case MISSING, UNREADABLE -> HISTORY_DAMAGED;
          case OWNERSHIP -> POINTER_SUSPECT;
          case EXPIRY -> EXPIRY_RISK;
          case INTEGRITY -> METADATA_SUSPECT;
          case LEFTOVER, UPKEEP -> MAINTENANCE_DUE;
        };
  }

  public String title() {
    return title;
  }

  /** In the word that alert routing knows. */
  public String urgency() {
    return severity == Severity.ERROR ? "critical" : severity.id();
  }

  Severity severity() {
    return severity;
  }

  String summary() {
    return summary;
  }
}
