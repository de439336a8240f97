package dev.cipolla.exec;

import dev.cipolla.plan.ServerSql;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** SQL and the values of its placeholders, while they are put together. */
final class CommandBuilder {
  private final StringBuilder text = new StringBuilder();
  private final List<@Nullable Object> values = new ArrayList<>();

  /** A piece of SQL with its values bound. */
  record Part(String text, List<@Nullable Object> values) {
    static Part of(ServerSql sql, Execution execution) throws SQLException {
      return new Part(sql.text(), execution.bind(sql));
    }

    long size() {
      return Command.size(text, values);
    }

    boolean isSameAs(Part other) {
      return text.equals(other.text) && Arrays.deepEquals(values.toArray(), other.values.toArray());
    }
  }

  CommandBuilder add(String sql) {
    text.append(sql);
    return this;
  }

  CommandBuilder add(Part part) {
    values.addAll(part.values());
    return add(part.text());
  }

  Part part() {
    return new Part(text.toString(), values);
  }

  Command build(boolean generatesKeys) {
    return new Command(text.toString(), values, generatesKeys);
  }
}
