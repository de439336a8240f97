package dev.cipolla.studies.pope;

import dev.cipolla.studies.Link;
import dev.cipolla.studies.StudyContext;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A table of photos in the database, plain or under one of the driver's policy words. */
final class TableStore implements Store {
  private final Layout layout;
  private final String table;
  private final Link link;
  private final Connection connection;
  private final Map<String, PreparedStatement> statements = new HashMap<>();

  /** How the five dimensions are stored. The id is plain. */
  enum Layout {
    PLAIN("plain"),
    ORDER("order"),
    BUCKETS("buckets"),
    SEALED("[]");

    final String label;

    Layout(String label) {
      this.label = label;
    }

    String table() {
      return "photos_" + name().toLowerCase(Locale.ROOT);
    }

    String words(Album.Dimension dimension) {
      return this == ORDER
          ? "[order]"
          : this == BUCKETS ? "[buckets(" + dimension.bucketWidth() + ")]" : "[]";
    }

    String target() {
      return this == PLAIN ? StudyContext.PLAIN : StudyContext.CIPOLLA;
    }
  }

  /** Empties the table. */
  TableStore(StudyContext context, Layout layout) throws SQLException {
    this.layout = layout;
    this.table = layout.table();
    context.execute(layout.target(), List.of("TRUNCATE TABLE " + table));
    this.link = context.linkTo(layout.target());
    this.connection = context.connectOverLink(layout.target());
  }

  /** Adds the two databases, with a table for each layout. */
  static void create(StudyContext context) throws SQLException {
    context.addPlainTarget(StudyContext.PLAIN);
    context.addEncryptedTarget(
        Stream.of(Layout.values())
            .filter(layout -> layout != Layout.PLAIN)
            .map(
                layout ->
                    "  "
                        + layout.table()
                        + ":\n"
                        + columns(
                            each -> "    " + each.column() + ": " + layout.words(each) + "\n"))
            .collect(Collectors.joining("", "tables:\n", "")));
    for (Layout layout : Layout.values()) {
      List<String> schema = new ArrayList<>();
      schema.add(
          "CREATE TABLE "
              + layout.table()
              + " (id INT PRIMARY KEY"
              + columns(each -> ", " + each.column() + " SMALLINT")
              + ")");
      if (layout != Layout.SEALED) {
        Album.DIMENSIONS.forEach(
            each ->
                schema.add(
                    "CREATE INDEX "
                        + layout.table()
                        + "_"
                        + each.column()
                        + " ON "
                        + layout.table()
                        + " ("
                        + each.column()
                        + ")"));
      }
      context.execute(layout.target(), schema);
    }
  }

  @Override
  public void insert(int id, int[] values) throws SQLException {
    PreparedStatement insert =
        prepared("INSERT INTO " + table + " VALUES (?" + ", ?".repeat(values.length) + ")");
    insert.setInt(1, id);
    for (int i = 0; i < values.length; i++) {
      insert.setInt(i + 2, values[i]);
    }
    insert.executeUpdate();
  }

  @Override
  public BitSet find(List<Album.Range> ranges) throws SQLException {
    PreparedStatement select =
        prepared(
            ranges.stream()
                .map(range -> Album.DIMENSIONS.get(range.dimension()).column() + " BETWEEN ? AND ?")
                .collect(Collectors.joining(" AND ", "SELECT id FROM " + table + " WHERE ", "")));
    for (int i = 0; i < ranges.size(); i++) {
      select.setInt(2 * i + 1, ranges.get(i).low());
      select.setInt(2 * i + 2, ranges.get(i).high());
    }
    BitSet ids = new BitSet();
    try (ResultSet rows = select.executeQuery()) {
      while (rows.next()) {
        Album.addOnce(ids, rows.getInt(1));
      }
    }
    return ids;
  }

  @Override
  public Link link() {
    return link;
  }

  /** Buckets count as ordered, since the lists of enough queries show which are neighbours. */
  @Override
  public Pairs unordered(int dimension, int[] values) {
    int width = Album.DIMENSIONS.get(dimension).bucketWidth();
    return switch (layout) {
      case PLAIN, ORDER -> Pairs.NONE;
      case SEALED -> Pairs.among(values);
      case BUCKETS ->
          IntStream.of(values)
              .map(value -> value / width)
              .distinct()
              .mapToObj(
                  bucket ->
                      Pairs.among(
                          IntStream.of(values).filter(value -> value / width == bucket).toArray()))
              .reduce(Pairs.NONE, Pairs::plus);
    };
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }

  private PreparedStatement prepared(String sql) throws SQLException {
    PreparedStatement statement = statements.get(sql);
    if (statement == null) {
      statement = connection.prepareStatement(sql);
      statements.put(sql, statement);
    }
    return statement;
  }

  private static String columns(Function<Album.Dimension, String> text) {
    return Album.DIMENSIONS.stream().map(text).collect(Collectors.joining());
  }
}
