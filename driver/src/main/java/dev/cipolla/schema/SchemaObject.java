package dev.cipolla.schema;

import dev.cipolla.sql.Syntax;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Something in a database, with the statement that creates it in another.
 *
 * @param table the table that it belongs to, or else its own name
 */
public record SchemaObject(Kind kind, String name, String table, String sql) {
  /** In an order that they can be created in. A table's SQL has no foreign keys. */
  public enum Kind {
    /** A type, or whatever else a table's definition may need. */
    PREREQUISITE,
    SEQUENCE,
    TABLE,
    INDEX,
    FOREIGN_KEY,
    /** That of a column. */
    COMMENT,
    FUNCTION,
    VIEW,
    PROCEDURE,
    TRIGGER,
    EVENT,
    /** A statement that completes other objects, such as one that sets a sequence's counter. */
    ADDITION;

    /** As in "foreign key". */
    public String words() {
      return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }

    public boolean isPartOfTable() {
      return this == TABLE || this == INDEX || this == FOREIGN_KEY || this == COMMENT;
    }
  }

  /** Sorts by kind, and puts each view after those that it reads. */
  public static List<SchemaObject> ordered(List<SchemaObject> objects, Syntax syntax)
      throws SQLException {
    List<SchemaObject> views = new ArrayList<>();
    List<SchemaObject> ordered = new ArrayList<>();
    objects.forEach(object -> (object.kind() == Kind.VIEW ? views : ordered).add(object));
    while (!views.isEmpty()) {
      place(views.remove(0), views, ordered, syntax);
    }
    ordered.sort(Comparator.comparing(SchemaObject::kind));
    return ordered;
  }

  /** Adds an object after those of the waiting ones that it names, its namesakes aside. */
  public static void place(
      SchemaObject object, List<SchemaObject> waiting, List<SchemaObject> ordered, Syntax syntax)
      throws SQLException {
    Set<String> names = SqlText.names(object.sql(), syntax);
    for (SchemaObject other : List.copyOf(waiting)) {
      if (!other.name().equals(object.name())
          && names.contains(other.name().toLowerCase(Locale.ROOT))
          && waiting.remove(other)) {
        place(other, waiting, ordered, syntax);
      }
    }
    ordered.add(object);
  }

  /** As in "foreign key fk_dept". The SQL may hold protected constants, and is left out. */
  @Override
  public String toString() {
    return kind.words() + " " + name;
  }
}
