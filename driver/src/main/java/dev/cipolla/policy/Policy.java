package dev.cipolla.policy;

import dev.cipolla.error.Errors;
import dev.cipolla.onion.Cell;
import dev.cipolla.onion.Encoding;
import dev.cipolla.onion.Form;
import dev.cipolla.onion.Granularity;
import java.nio.file.Path;
import java.sql.SQLException;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * What the server may learn about each column. Names match whatever their case.
 *
 * @param tables the rules by table and column, in lower case; the column "*" stands for the rest.
 *     The default is kept under the empty name, which no table can have.
 * @param joins groups of columns that share a key
 */
public record Policy(Map<String, Map<String, Rule>> tables, List<List<ColumnName>> joins) {
  public static final Policy EMPTY = new Policy(Map.of(), List.of());
  public static final String WILDCARD = "*";
  private static final String DEFAULT = "";

  /** Stands beside the default's wildcard where that is {@code refuse}. */
  private static final String REFUSES = "refuse";

  public Policy {
    Map<String, Map<String, Rule>> copy = new LinkedHashMap<>();
    tables.forEach(
        (table, rules) -> {
          Map<String, Rule> folded = new LinkedHashMap<>();
          // A table is bound as a whole.
          boolean bound = rules.values().stream().anyMatch(Rule::bound);
          rules.forEach((column, rule) -> folded.put(fold(column), bound ? rule.binding() : rule));
          copy.put(fold(table), Collections.unmodifiableMap(folded));
        });
    tables = Collections.unmodifiableMap(copy);
    joins = joins.stream().map(List::copyOf).toList();
  }

  public static Policy read(Path file) throws SQLException {
    return parse(TextFile.read(file, "policy", PolicyReader.MAX_SIZE), file.toString());
  }

  /** Reads YAML. Errors name {@code source} and a line. */
  public static Policy parse(String text, String source) throws SQLException {
    return new PolicyReader(source).read(text);
  }

  /** YAML that {@link #parse} reads as an equal policy. */
  public String text() {
    return PolicyWriter.write(this);
  }

  public Rule rule(String table, String column) {
    Map<String, Rule> rules = rules(table);
    Rule own = rules.getOrDefault(fold(column), rules.get(WILDCARD));
    if (own != null || !hasDefault() || !lists(table)) {
      return own != null ? own : Rule.PLAIN;
    }
    return binds(table) ? defaultRule().binding() : defaultRule();
  }

  /** For what the policy does not name. Under {@code refuse} that must not be plain either. */
  public Rule defaultRule() {
    return rules(DEFAULT).getOrDefault(WILDCARD, Rule.PLAIN);
  }

  /** Whether what it does not name is protected or refused. */
  public boolean hasDefault() {
    return !defaultRule().isPlain();
  }

  /** True also for {@code default: plain}, which ends an earlier default. */
  public boolean statesDefault() {
    return tables.containsKey(DEFAULT);
  }

  public boolean refusesByDefault() {
    return names(DEFAULT, REFUSES);
  }

  /** Whether the column's rule is a default that is not plain. */
  public boolean takesDefault(String table, String column) {
    return hasDefault() && lists(table) && !names(table, column) && !names(table, WILDCARD);
  }

  Policy withDefault(Rule rule) {
    return withTables(Map.of(DEFAULT, Map.of(WILDCARD, rule)));
  }

  Policy refusingByDefault() {
    Rule hidden = new Rule(false, Set.of(), Set.of());
    return withTables(Map.of(DEFAULT, Map.of(WILDCARD, hidden, REFUSES, hidden)));
  }

  /** With the other's default in place of its own, or with none if that states none. */
  public Policy withDefaultOf(Policy other) {
    if (rules(DEFAULT).equals(other.rules(DEFAULT))) {
      return this;
    }
    Map<String, Map<String, Rule>> changed = new LinkedHashMap<>(tables);
    changed.compute(DEFAULT, (name, old) -> other.tables.get(DEFAULT));
    return new Policy(changed, joins);
  }

  /**
   * Lists these tables, so that the default applies to them. It applies to no other name, since
   * that may as well be a view's or a routine's.
   */
  public Policy covering(Collection<String> names) {
    Map<String, Map<String, Rule>> added = new LinkedHashMap<>();
    if (hasDefault()) {
      names.stream().filter(name -> !lists(name)).forEach(name -> added.put(fold(name), Map.of()));
    }
    return withTables(added);
  }

  public boolean lists(String table) {
    return tables.containsKey(fold(table));
  }

  /** True if the column has a rule of its own, rather than the wildcard's or none. */
  public boolean names(String table, String column) {
    return rules(table).containsKey(fold(column));
  }

  public Set<String> tableNames() {
    if (!statesDefault()) {
      return tables.keySet();
    }
    Set<String> names = new LinkedHashSet<>(tables.keySet());
    names.remove(DEFAULT);
    return names;
  }

  /** True if some rule for the table encrypts. */
  public boolean protects(String table) {
    return takesDefault(table, WILDCARD)
        || rules(table).values().stream().anyMatch(rule -> !rule.isPlain());
  }

  /** True if the table's protected cells are bound to its primary key. */
  public boolean binds(String table) {
    return rules(table).values().stream().anyMatch(Rule::bound);
  }

  public Policy binding(String table) {
    Map<String, Rule> rules = new LinkedHashMap<>(rules(table));
    rules.replaceAll((column, rule) -> rule.binding());
    return withTables(Map.of(fold(table), rules));
  }

  public Policy with(String table, String column, Rule rule) {
    Map<String, Rule> rules = new LinkedHashMap<>(rules(table));
    rules.put(fold(column), rule);
    return withTables(Map.of(fold(table), rules));
  }

  /** Replaces all rules of these tables. */
  public Policy withTables(Map<String, Map<String, Rule>> replaced) {
    if (replaced.isEmpty()) {
      return this;
    }
    Map<String, Map<String, Rule>> changed = new LinkedHashMap<>(tables);
    changed.putAll(replaced);
    return new Policy(changed, joins);
  }

  public Policy withJoins(List<List<ColumnName>> more) {
    List<List<ColumnName>> all = Stream.concat(joins.stream(), more.stream()).distinct().toList();
    return all.equals(joins) ? this : new Policy(tables, all);
  }

  /** The rules for one table, without any joins. */
  public Policy only(String table) {
    return new Policy(Map.of(table, rules(table)), List.of()).withDefaultOf(this);
  }

  /** The protected tables whose names may be slips for this one, which the policy does not name. */
  public List<String> misspellingsOf(String table) {
    String name = fold(table);
    return tables.containsKey(name)
        ? List.of()
        : tableNames().stream()
            .filter(
                written ->
                    Slips.mayMean(written, name) && protects(written) && !rules(written).isEmpty())
            .toList();
  }

  /**
   * The cells of a column that is not plain. An onion that its type cannot have is refused, unless
   * it comes from the wildcard.
   */
  public List<Cell> cells(
      String table, String column, Encoding encoding, Function<Form, String> physicalName)
      throws SQLException {
    if (refusesByDefault() && takesDefault(table, column)) {
      throw Errors.refusal(
          "the column " + table + "." + column + ", which the policy does not name and so refuses",
          "Give it a rule in the policy, or plain.");
    }
    Rule rule = rule(table, column);
    List<Cell> cells = new ArrayList<>();
    if (rule.bound() || !rule.open().contains(Form.DET) || !encoding.detHoldsValue()) {
      cells.add(new Cell(physicalName.apply(Form.RND), Form.RND, false, null, rule.bound()));
    }
    for (Form form : Rule.ONIONS) {
      boolean sealed = rule.sealed().contains(form);
      if (!sealed && !rule.open().contains(form)) {
        continue;
      }
      Granularity width = rule.granularity(form);
      boolean measurable = width != null && encoding.supports(Form.BUCKET);
      if (encoding.supports(form) && (width == null || width.suits(encoding.type().kind()))) {
        cells.add(new Cell(physicalName.apply(form), form, sealed, width, false));
      } else if (names(table, column)) {
        throw Errors.refusal(
            "'"
                + rule.spelling(form)
                + "' on the "
                + encoding.type().kind()
                + " column "
                + table
                + "."
                + column,
            measurable
                ? "Give a number a width without a unit, and a time one such as '1 hour' or '1 month'."
                : "Take that word out of the policy.");
      }
    }
    return List.copyOf(cells);
  }

  /**
   * Compares the policy's names with those that exist.
   *
   * @param existing the columns of each table. Tables that are left out count as missing.
   * @return a warning for each name that matches nothing
   * @throws SQLException if such a name looks like a misspelling of one that is left unprotected
   */
  public List<String> check(Map<String, List<String>> existing) throws SQLException {
    NameCheck check = new NameCheck(this, existing);
    check.refuseNearMisses();
    return check.warnings();
  }

  /** As {@link #check}, but a near miss is one more warning. */
  public List<String> unmatched(Map<String, List<String>> existing) {
    return new NameCheck(this, existing).warnings();
  }

  /** By column, in lower case. */
  public Map<String, Rule> rules(String table) {
    return tables.getOrDefault(fold(table), Map.of());
  }

  /** Equal for names that differ in case, or in how their accents are composed. */
  public static String fold(String name) {
    String lower = name.toLowerCase(Locale.ROOT);
    for (int i = 0; i < lower.length(); i++) {
      if (lower.charAt(i) > '~') {
        return Normalizer.normalize(lower, Normalizer.Form.NFC);
      }
    }
    return lower;
  }
}
