package dev.cipolla.ddl;

import dev.cipolla.error.Errors;
import dev.cipolla.eval.Context;
import dev.cipolla.onion.Form;
import dev.cipolla.policy.Policy;
import dev.cipolla.policy.Rule;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Rules;
import dev.cipolla.schema.Schema;
import dev.cipolla.schema.Table;
import dev.cipolla.value.Kind;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Decides which columns of a temporary table are encrypted, and lays the table out. */
final class TemporaryLayout {
  private static final Rule HIDDEN = new Rule(false, Set.of(), Set.of());
  private static final Rule COMPARABLE = new Rule(false, Set.of(Form.DET), Set.of());

  /** Cells are too wide for an engine that keeps rows in memory. Neither engine can roll back. */
  private static final Pattern IN_MEMORY =
      Pattern.compile("(?i)^(.*?\\bENGINE\\s*=?\\s*)(MEMORY|HEAP)\\b");

  private TemporaryLayout() {}

  /**
   * The columns that may be given protected values later: all but integers that look like keys, and
   * in a table that a query has {@code filled}, those that are named like a plain column.
   */
  static Set<String> precautions(Table temporary, Schema schema, boolean filled) {
    Set<String> protectedNames = new HashSet<>();
    Set<String> keyNames = new HashSet<>();
    for (Table table : schema.tables()) {
      for (Column column : table.columns()) {
        (column.isProtected() ? protectedNames : keyNames).add(Policy.fold(column.name()));
      }
    }
    temporary
        .indexes()
        .forEach(index -> index.columns().forEach(name -> keyNames.add(Policy.fold(name))));
    Set<String> chosen = new HashSet<>();
    for (Column column : temporary.columns()) {
      String name = Policy.fold(column.name());
      boolean looksLikeKey =
          column.type().kind().isInteger()
              ? keyNames.contains(name) || name.endsWith("id")
              : filled && keyNames.contains(name);
      if (!column.generated()
          && !column.autoIncrement()
          && column.type().kind() != Kind.OPAQUE
          && !column.type().zeroFilled()
          && (!looksLikeKey || protectedNames.contains(name))) {
        chosen.add(column.name());
      }
    }
    return chosen;
  }

  /** The table with as many of the wanted columns encrypted as can be. */
  static Table withPrecautions(Context.Loader<Draft> draft, Table minimal, Set<String> wanted) {
    Table table = minimal;
    List<Set<String>> attempts = new ArrayList<>(List.of(wanted));
    wanted.forEach(column -> attempts.add(Set.of(column)));
    for (Set<String> more : attempts) {
      Set<String> encrypted = encryptedIn(table);
      try {
        table = encrypted.addAll(more) ? of(draft.load(), encrypted) : table;
      } catch (SQLException onlyAPlainColumnCanBeSo) {
        // It is encrypted, or refused, if it ever gets a protected value.
      }
    }
    return table;
  }

  static Set<String> encryptedIn(Table table) {
    return table.declared().columns().stream()
        .filter(Column::isProtected)
        .map(Column::name)
        .collect(Collectors.toCollection(HashSet::new));
  }

  /** Whether a protected table has a protected column of this name. */
  static boolean hasProtectedNamesake(String column, Schema schema) {
    return schema.tables().stream()
        .anyMatch(table -> table.column(column).filter(Column::isProtected).isPresent());
  }

  /** The columns that the policy, or the original of a copy, protects. */
  static Set<String> demanded(Draft draft) {
    return draft.slots.stream()
        .map(slot -> slot.now)
        .filter(column -> !Rules.of(draft.policy, draft.base.name(), column).isPlain())
        .map(Column::name)
        .collect(Collectors.toSet());
  }

  /**
   * Encrypts these columns under keys of their own. The server can compare only those that a unique
   * key has.
   */
  static Table of(Draft draft, Set<String> encrypted) throws SQLException {
    DdlContext ddl = draft.ddl;
    String name = draft.base.name();
    Set<String> unique =
        Stream.concat(draft.indexes.stream(), draft.added.indexes().stream())
            .filter(Table.Index::isKey)
            .flatMap(index -> index.columns().stream())
            .map(Policy::fold)
            .collect(Collectors.toSet());
    Map<String, Rule> rules = new HashMap<>();
    encrypted.forEach(
        column -> rules.put(column, unique.contains(Policy.fold(column)) ? COMPARABLE : HIDDEN));
    Policy policy = new Policy(Map.of(name, rules), List.of());
    draft.policy = policy;
    Table table = draft.build();
    if (!table.hasProtectedColumns()) {
      return table;
    } else if (!table.foreignKeys().isEmpty()) {
      throw Errors.refusal("a foreign key on the temporary table " + name, "Leave it out.");
    }
    Schema future = ddl.schema().withPolicy(policy).with(table);
    new Constraints(ddl, future).check(table.withOptions("", table.collation()));
    Checks.requireComputable(ddl, future, table);
    return ddl.imagine(table.withOptions(forCells(table.options()), table.collation()), policy);
  }

  static String forCells(String options) {
    return IN_MEMORY.matcher(options).replaceFirst("$1MyISAM");
  }
}
