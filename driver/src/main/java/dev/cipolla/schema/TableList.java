package dev.cipolla.schema;

import java.util.AbstractList;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.RandomAccess;

/**
 * An immutable list of tables that finds one by its name at once, as a schema may have thousands.
 */
final class TableList extends AbstractList<Table> implements RandomAccess {
  private final List<Table> tables;
  private final Map<String, Integer> places;

  private TableList(List<Table> tables, Map<String, Integer> places) {
    this.tables = tables;
    this.places = places;
  }

  static TableList of(List<Table> tables) {
    if (tables instanceof TableList indexed) {
      return indexed;
    }
    Map<String, Integer> places = new HashMap<>(2 * tables.size());
    for (int i = 0; i < tables.size(); i++) {
      places.putIfAbsent(tables.get(i).name(), i);
    }
    return new TableList(List.copyOf(tables), places);
  }

  Optional<Table> find(String name) {
    return Optional.ofNullable(places.get(name)).map(tables::get);
  }

  /** Adds a table, or replaces the one of its name. */
  TableList with(Table table) {
    List<Table> all = new ArrayList<>(tables);
    Integer place = places.get(table.name());
    if (place == null) {
      all.add(table);
      return of(all);
    }
    all.set(place, table);
    return new TableList(all, places);
  }

  @Override
  public Table get(int index) {
    return tables.get(index);
  }

  @Override
  public int size() {
    return tables.size();
  }
}
