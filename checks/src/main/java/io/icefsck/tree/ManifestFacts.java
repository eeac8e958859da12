package io.icefsck.tree;

import io.icefsck.finding.Finding;
import io.icefsck.storage.Location;
import io.icefsck.tree.ManifestRef.Tally;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that is kept from reading one manifest.
 *
 * @param size its real size in bytes
 * @param files how many entries it really has
 * @param deletes more about each live delete entry, in the order of their positions
 * @param ranges for each partition field, the values of the live entries
 * @param foreignFolders folders outside the table's roots in which its live files lie
 * @param findings what the inspector raised, with no reach yet
 */
public record ManifestFacts(
    long size,
    int specId,
    EntryColumns entries,
    Tally files,
    Tally rows,
    Totals totals,
    long minLiveSequence,
    long maxSequence,
    KeySums sums,
    List<Delete> deletes,
    List<Range> ranges,
    Set<Location> foreignFolders,
    List<Finding> findings) {

  /** The keys of the entries added up by status: equal sums mean, all but surely, equal files. */
  public record KeySums(long added, long existing, long deleted) {}

  /**
   * A live delete entry.
   *
   * @param target the one data file that it is for, if the entry says
   * @param targetSpelling see {@link EntryColumns#spellingOf}
   * @param offset where a deletion vector starts in its file
   */
  public record Delete(int position, @Nullable FileKey target, short targetSpelling, long offset) {}

  /** The least and greatest value, leaving out null and NaN, and whether those occur. */
  public record Range(
      @Nullable Object least, @Nullable Object greatest, boolean hasNull, boolean hasNaN) {}
}
