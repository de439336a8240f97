package dev.cipolla.exec;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Rows whose keys differ in one column alone. A list then stands for their conditions, which takes
 * the server less than half the time.
 *
 * @param column that one column, quoted
 * @param keys its value in each row
 * @param shared the conditions on the key's other columns
 */
record KeyList(String column, List<@Nullable Object> keys, List<CommandBuilder.Part> shared) {
  private static final Pattern AND = Pattern.compile(" AND ");
  private static final String EQUALS = " = ?";
  private static final Predicate<String> IS_TEST =
      Pattern.compile("`[^`?]+` = \\?").asMatchPredicate();

  /** Takes the condition by which each row is found. Null if they have another form. */
  static @Nullable KeyList of(List<CommandBuilder.Part> matches) {
    CommandBuilder.Part first = matches.get(0);
    List<String> tests = List.of(AND.split(first.text()));
    if (!tests.stream().allMatch(IS_TEST)
        || !matches.stream()
            .allMatch(match -> match.text().equals(first.text()) && isExact(match))) {
      return null;
    }
    KeyList list = null;
    List<CommandBuilder.Part> shared = new ArrayList<>();
    for (int i = 0; i < tests.size(); i++) {
      int place = i;
      List<@Nullable Object> keys =
          matches.stream().<@Nullable Object>map(match -> match.values().get(place)).toList();
      if (keys.stream().allMatch(key -> Objects.deepEquals(key, keys.get(0)))) {
        shared.add(new CommandBuilder.Part(tests.get(i), keys.subList(0, 1)));
      } else if (list == null) {
        list = new KeyList(tests.get(i).replace(EQUALS, ""), keys, shared);
      } else {
        return null;
      }
    }
    return list != null && list.isDistinct() ? list : null;
  }

  private boolean isDistinct() {
    return new HashSet<>(Rows.identity(keys)).size() == keys.size();
  }

  /** FIELD compares these as = does. */
  private static boolean isExact(CommandBuilder.Part match) {
    return match.values().stream().allMatch(key -> key instanceof Long || key instanceof byte[]);
  }

  /** SQL for a row's place in the list, from 1. */
  CommandBuilder.Part number() {
    return new CommandBuilder.Part("FIELD(" + column + ", " + placeholders() + ")", keys);
  }

  CommandBuilder.Part condition() {
    CommandBuilder sql =
        new CommandBuilder()
            .add(new CommandBuilder.Part(column + " IN (" + placeholders() + ")", keys));
    shared.forEach(test -> sql.add(" AND ").add(test));
    return sql.part();
  }

  private String placeholders() {
    return String.join(",", Collections.nCopies(keys.size(), "?"));
  }
}
