package dev.cipolla.databases.mysql.eval;

import dev.cipolla.error.Errors;
import dev.cipolla.eval.Aggregator;
import dev.cipolla.eval.Conversion;
import dev.cipolla.eval.Environment;
import dev.cipolla.eval.Expansion;
import dev.cipolla.eval.Keys;
import dev.cipolla.eval.Operand;
import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.Semantics;
import dev.cipolla.eval.TextSearch;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.eval.common.Choices;
import dev.cipolla.eval.common.Comparison;
import dev.cipolla.eval.common.Library;
import dev.cipolla.eval.common.Logic;
import dev.cipolla.eval.common.Order;
import dev.cipolla.eval.common.Predicates;
import dev.cipolla.sql.JsonRows;
import dev.cipolla.value.Collations;
import dev.cipolla.value.Kind;
import dev.cipolla.value.PartialDate;
import dev.cipolla.value.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Computes as MySQL 8.4 does, or as MariaDB where the environment names that. */
public final class MySqlSemantics implements Semantics {
  private static final Set<String> HONOURED_MODES =
      Set.of(
          "",
          "ANSI",
          "ANSI_QUOTES",
          "ERROR_FOR_DIVISION_BY_ZERO",
          "IGNORE_SPACE",
          "NO_AUTO_CREATE_USER",
          "NO_AUTO_VALUE_ON_ZERO",
          "NO_BACKSLASH_ESCAPES",
          "NO_DIR_IN_CREATE",
          "NO_ENGINE_SUBSTITUTION",
          "NO_UNSIGNED_SUBTRACTION",
          "NO_ZERO_DATE",
          "NO_ZERO_IN_DATE",
          "ONLY_FULL_GROUP_BY",
          "PIPES_AS_CONCAT",
          "REAL_AS_FLOAT",
          "SQL_SAFE_UPDATES",
          "STRICT_ALL_TABLES",
          "STRICT_TRANS_TABLES",
          "TRADITIONAL",
          Environment.AUTO_IS_NULL,
          Environment.NO_CHECKS,
          Environment.NULL_IS_NOW,
          Environment.REGEX_FLAGS,
          Environment.ROUGH_WINDOWS,
          Environment.SERVER_PREPARES,
          DateFormats.FOREIGN_NAMES);
  private static final Library<MySqlRules> FUNCTIONS = functions();

  private final MySqlRules rules;

  /** Refuses a sql_mode that would change answers in ways that the driver does not follow. */
  public MySqlSemantics(Environment environment, Collations collations) throws SQLException {
    for (String mode : environment.modes()) {
      if (mode.equals(Environment.OTHER_UTF8MB4)) {
        throw Errors.refusal(
            "to work on protected tables under another default_collation_for_utf8mb4",
            "Set it to DEFAULT.");
      } else if (mode.equals(Environment.RECODED)) {
        throw Errors.refusal(
            "to work on protected tables while character_set_client or character_set_results recodes text",
            "Set them back, and choose a character set with characterEncoding in the URL.");
      } else if (!HONOURED_MODES.contains(mode)) {
        throw Errors.refusal(
            "to work on protected tables under the sql_mode " + mode,
            "Take it out of the session's sql_mode.");
      }
    }
    rules = new MySqlRules(environment, collations, LongNumbers.Reading.USUAL);
  }

  static Library<MySqlRules> functions() {
    Library<MySqlRules> library = new Library<>();
    Logic.addTo(library);
    Predicates.addTo(library);
    library.addLater(() -> addEveryday(library));
    library.addLater(() -> addOthers(library));
    return library;
  }

  private static void addEveryday(Library<MySqlRules> library) {
    Choices.addTo(library);
    ControlFunctions.addTo(library);
    Arithmetic.addTo(library);
    Casts.addTo(library);
    NumberFunctions.addTo(library);
    StringFunctions.addTo(library);
    SearchFunctions.addTo(library);
    DateFunctions.addTo(library);
    DateArithmetic.addTo(library);
    DateFormats.addTo(library);
  }

  private static void addOthers(Library<MySqlRules> library) {
    EncodingFunctions.addTo(library);
    Regexps.addTo(library);
    Trigonometry.addTo(library);
    TextCodes.addTo(library);
    Addresses.addTo(library);
    CipherFunctions.addTo(library);
    JsonFunctions.addTo(library);
    JsonBuilders.addTo(library);
  }

  @Override
  public SqlType constantType(SqlType type) {
    return rules.constantType(type);
  }

  @Override
  public Optional<Scalar> scalar(String name, @Nullable String option, List<Operand> arguments)
      throws SQLException {
    Call call = new Call(name, option, arguments);
    Optional<Scalar> computed = new Resolver(FUNCTIONS, rules).resolve(call);
    return (computed.isPresent() ? computed : ServerTypes.of(call, rules))
        .map(MySqlSemantics::withoutZeroFill);
  }

  /** Only a column has leading zeros, and nothing that is computed from it. */
  private static Scalar withoutZeroFill(Scalar scalar) {
    return new Scalar(
        scalar.type().withZeroFill(false), scalar.compiler(), scalar.stable(), scalar.measures());
  }

  @Override
  public boolean followsTypes(String name, List<Operand> arguments) {
    return LongNumbers.reading(new Call(name, null, arguments), rules) == LongNumbers.Reading.USUAL
        && !MariaDbJson.keepsQuotes(arguments);
  }

  @Override
  public Map<Integer, Conversion> guards(String name, List<Operand> arguments, boolean writes)
      throws SQLException {
    return Lookups.guards(new Call(name, null, arguments), writes, rules);
  }

  @Override
  public Map<Integer, Conversion> rowListGuards(SqlType left, SqlType right) {
    return rules.isMariaDb() ? LongNumbers.asDoubles(left, right) : Map.of();
  }

  @Override
  public @Nullable Conversion parameterGuard(SqlType parameter, SqlType column) {
    return Lookups.parameterGuard(parameter, column, rules);
  }

  @Override
  public boolean testsInWrittenOrder(String name, List<Operand> arguments) {
    // MariaDB's DELETE only warns of a division by zero, where the driver would fail.
    return !rules.isMariaDb() && !Lookups.isTestedFirst(new Call(name, null, arguments));
  }

  @Override
  public @Nullable Conversion setGuard(List<SqlType> branches) throws SQLException {
    return Lookups.setGuard(branches, rules);
  }

  @Override
  public boolean misreadsDerivedSets() {
    return !rules.isMariaDb();
  }

  /** The server compares the bytes behind the NULLs: the default's before, and a zero's after. */
  @Override
  public boolean countsNullOverNull(SqlType column, Object defaultValue) {
    if (defaultValue instanceof byte[] bytes) {
      return bytes.length > 0
          && ((Family.of(column).isString() && column.kind() != Kind.BINARY)
              || new BigInteger(bytes).signum() != 0);
    }
    String text =
        defaultValue instanceof BigDecimal exact ? exact.toPlainString() : defaultValue.toString();
    if (!Family.of(column).isString()) {
      return text.chars().anyMatch(digit -> digit >= '1' && digit <= '9');
    }
    return column.kind() == Kind.ENUM
        || !(column.kind() == Kind.CHAR ? text.isBlank() : text.isEmpty());
  }

  /** An ENUM or SET leaves a subquery as text, which is read as a number by its digits. */
  @Override
  public SqlType ofAlias(SqlType item) {
    return item.isTruth() && !rules.isMariaDb() ? Types.detached(item) : item;
  }

  @Override
  public @Nullable Conversion plainGuard(SqlType value, SqlType column) {
    return value.kind() == Kind.JSON && column.kind() == Kind.JSON && !rules.isMariaDb()
        ? JsonValues::survivingAsText
        : null;
  }

  @Override
  public SqlType ofAssignment(SqlType value) {
    return value.kind().isInteger()
        ? Types.integer(Types.wholeDigits(value), value.unsigned())
        : value.withZeroFill(false);
  }

  @Override
  public SqlType ofSubquery(SqlType output) {
    if (output.isTruth() && rules.isMariaDb()) {
      return output;
    }
    return output.members().isEmpty()
        ? Types.detached(output).withZeroFill(false)
        : Derivation.sized(output, output.length());
  }

  @Override
  public Keys leadingKeys(SqlType type) throws SQLException {
    if (type.kind() == Kind.JSON && !rules.isMariaDb()) {
      return JsonValues.sortKeys();
    }
    return Family.of(type).isString() && type.members().isEmpty()
        ? Lengths.distinctWithinSortLength(keys(type), type, rules)
        : keys(type);
  }

  @Override
  public Keys subqueryKeys(SqlType own, SqlType other) throws SQLException {
    Keys keys = comparisonKeys(own, other);
    Conversion check = LongNumbers.keptByDouble().orNull();
    return LongNumbers.meet(own, other)
        ? (value, context) -> keys.of(check.apply(value, context), context)
        : keys;
  }

  @Override
  public Optional<Aggregator> aggregate(
      String name, List<SqlType> arguments, @Nullable String separator) throws SQLException {
    if (rules.isMariaDb() && !MariaDb.agrees(name, arguments)) {
      return Optional.empty();
    }
    List<SqlType> types =
        name.equals("GROUP_CONCAT")
            ? arguments
            : arguments.stream().map(type -> type.withZeroFill(false)).toList();
    return Library.unlessRefused(() -> MySqlAggregates.of(name, types, separator, rules));
  }

  @Override
  public Optional<Expansion> expand(JsonRows shape, SqlType document) throws SQLException {
    return Library.unlessRefused(() -> JsonTable.of(shape, document, rules));
  }

  @Override
  public Optional<TextSearch> textSearch(@Nullable String mode, List<SqlType> types)
      throws SQLException {
    Call call = new Call(TextSearch.NAME, mode, Comparison.columns(types.toArray(SqlType[]::new)));
    return Library.unlessRefused(() -> FullText.of(call, rules));
  }

  @Override
  public Scalar average(SqlType argument) throws SQLException {
    return MySqlAggregates.average(argument, rules);
  }

  @Override
  public SqlType unify(List<SqlType> types) throws SQLException {
    return rules.unify(types);
  }

  @Override
  public Conversion convert(SqlType from, SqlType to) throws SQLException {
    return rules.widen(from, to).then(Unification.shown(to)).orNull();
  }

  @Override
  public SqlType materialised(SqlType computed) {
    if (Family.of(computed) != Family.INTEGER || computed.kind() == Kind.BIT || rules.isMariaDb()) {
      return Types.detached(computed);
    }
    return Types.isShort(computed)
        ? Types.small(Types.wholeDigits(computed), Types.isUnsigned(computed))
        : Types.integer(Types.wholeDigits(computed), computed.unsigned());
  }

  /** MySQL forgets the display width, which is all that marks a BOOLEAN. */
  @Override
  public SqlType rolledUp(SqlType key) {
    return key.kind() == Kind.TINYINT && !rules.isMariaDb()
        ? SqlType.of(Kind.TINYINT).withUnsigned(key.unsigned())
        : key;
  }

  @Override
  public Conversion show(SqlType type) {
    if (type.kind() == Kind.JSON) {
      return (rules.isMariaDb() ? Cast.SAME : JsonValues.PRINT).orNull();
    }
    Cast cast =
        type.kind() == Kind.DECIMAL
            ? (value, context) -> BranchDecimal.shown(value, type)
            : Unification.shown(type);
    return cast.orNull();
  }

  @Override
  public Keys keys(SqlType type) throws SQLException {
    if (!type.members().isEmpty()) {
      return Read.EXACT.from(type).orNull()::apply;
    } else if (Family.of(type) == Family.REAL) {
      return (value, context) -> value == null ? null : Order.DOUBLES.key(value);
    } else if (type.kind() == Kind.DECIMAL) {
      return Unification.shown(type).orNull()::apply;
    }
    return comparisonKeys(Types.detached(type), Types.detached(type));
  }

  @Override
  public Keys comparisonKeys(SqlType own, SqlType other) throws SQLException {
    return rules.compare(Comparison.columns(own, other)).keys(0);
  }

  @Override
  public Optional<Locator> locate(
      SqlType column, SqlType encoding, SqlType constant, boolean ordered) throws SQLException {
    return Library.unlessRefused(
        () -> Locators.of(column, encoding, constantType(constant), ordered, rules));
  }

  @Override
  public Conversion assign(SqlType from, SqlType to, String column) throws SQLException {
    if ((from.kind() == Kind.FLOAT && Family.of(to).isString() && to.members().isEmpty())
        || (from.kind() == Kind.DATE && to.kind().isInteger())
        || (from.kind().hasDate() && to.kind() == Kind.YEAR && !rules.isMariaDb())) {
      // The server copies these between columns by other rules than it converts them.
      throw cannotStore(from, to, column, "CAST it to the column's type.");
    }
    return assignConstant(from, to, column);
  }

  private static SQLException cannotStore(SqlType from, SqlType to, String column, String remedy) {
    return Errors.refusal(
        "to store a " + from.kind() + " value in the " + to.kind() + " column " + column, remedy);
  }

  @Override
  public Conversion assignConstant(SqlType from, SqlType to, String column) throws SQLException {
    if (from.kind() == Kind.NULL) {
      return Cast.SAME.orNull();
    }
    SqlType source =
        from.kind().isText() || from.kind() == Kind.BOOLEAN ? constantType(from) : from;
    return Library.unlessRefused(
            () -> Assignments.of(source, new Target(to, column, rules.isMariaDb()), rules))
        .orElseThrow(() -> cannotStore(from, to, column, "Pass a value of the column's type."))
        .orNull();
  }

  @Override
  public Object implicitDefault(SqlType type) throws SQLException {
    return switch (Family.of(type)) {
      case INTEGER -> 0L;
      case DECIMAL -> BigDecimal.valueOf(0, type.scale());
      case REAL -> 0.0;
      case MOMENT -> PartialDate.ZERO;
      case TIME -> Duration.ZERO;
      case TEXT -> type.kind() == Kind.ENUM ? type.members().get(0) : "";
      case BYTES -> new byte[type.kind() == Kind.BINARY ? (int) type.length() : 0];
      default ->
          throw Errors.refusal(
              "to store the implicit default of a " + type.kind() + " column",
              "Give the column a value.");
    };
  }

  @Override
  public Object inPlaceOfNull(SqlType type) throws SQLException {
    return type.kind() == Kind.ENUM && !rules.isMariaDb() ? "" : implicitDefault(type);
  }
}
