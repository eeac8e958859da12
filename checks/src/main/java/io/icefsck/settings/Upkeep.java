package io.icefsck.settings;

/**
 * The thresholds at which maintenance is due.
 *
 * @param smallFileBytes a data file below this size is small
 * @param smallFiles how many files compaction must be able to save
 * @param manifests how many manifests a rewrite must be able to save
 * @param deletedShare deleted rows as a share of all rows
 * @param metadataBytes the size of the metadata file's JSON
 * @param pinnedBytes storage that one old ref alone keeps alive
 */
public record Upkeep(
    long smallFileBytes,
    long smallFiles,
    long manifests,
    double deletedShare,
    long metadataBytes,
    long pinnedBytes) {

  public static final Upkeep DEFAULTS = new Upkeep(32L << 20, 100, 100, 0.3, 10L << 20, 1L << 30);
}
