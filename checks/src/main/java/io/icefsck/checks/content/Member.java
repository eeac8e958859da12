package io.icefsck.checks.content;

import io.icefsck.content.FileSchema;
import io.icefsck.content.StoredColumn;
import java.util.ArrayList;
import java.util.List;

/**
 * A stored column in its place.
 *
 * @param inCollection whether it is the element of a list, or the key or value of a map
 */
record Member(int parentId, boolean inCollection, StoredColumn column) {
  /** Parents first. What lies below a column with no id has no known place, and is left out. */
  static List<Member> all(FileSchema schema) {
    List<Member> all = new ArrayList<>();
    schema.columns().forEach(top -> all.add(new Member(SchemaHistory.TOP_LEVEL, false, top)));
    for (int i = 0; i < all.size(); i++) {
      StoredColumn parent = all.get(i).column();
      Integer id = parent.id();
      if (id != null) {
        boolean collection = parent.shape() != StoredColumn.Shape.STRUCT;
        parent.children().forEach(child -> all.add(new Member(id, collection, child)));
      }
    }
    return all;
  }
}
