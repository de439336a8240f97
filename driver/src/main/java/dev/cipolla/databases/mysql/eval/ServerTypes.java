package dev.cipolla.databases.mysql.eval;

import dev.cipolla.databases.mysql.MySqlTypes;
import dev.cipolla.eval.Operand;
import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.common.Call;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The result types of calls that the driver cannot compute. With plain arguments the server
 * computes them, and the type lets the driver sort, group and compute with what it is sent.
 */
final class ServerTypes {
  private static final Pattern DOUBLES =
      Pattern.compile(
          "MATCH|ST_(X|Y|AREA|LENGTH|LATITUDE|LONGITUDE|DISTANCE(_SPHERE)?|(FRECHET|HAUSDORFF)DISTANCE|(LAT|LONG)FROMGEOHASH)"
              + "|A?(SIN|COS|TAN)|ATAN2|COT|EXP|LN|LOG(2|10)?|POW(ER)?|SQRT");
  private static final Pattern TRUTHS =
      Pattern.compile(
          "(ST_|MBR)(CONTAINS|COVEREDBY|COVERS|CROSSES|DISJOINT|EQUALS|INTERSECTS|OVERLAPS|TOUCHES|WITHIN)"
              + "|ST_IS(CLOSED|EMPTY|SIMPLE|VALID)|JSON_(SCHEMA_VALID|CONTAINS(_PATH)?|OVERLAPS|VALID)|MEMBER OF|REGEXP_LIKE");

  /** These give text in the connection's collation. */
  private static final Pattern TEXTS =
      Pattern.compile(
          "ST_(ASTEXT|ASWKT|GEOHASH|GEOMETRYTYPE)|DATE_FORMAT|TIME_FORMAT|DAYNAME|MONTHNAME|FORMAT|HEX|MD5|SHA[12]?|TO_BASE64");

  private static final Pattern BYTES =
      Pattern.compile("ST_(ASBINARY|ASWKB)|WEIGHT_STRING|AES_(EN|DE)CRYPT");
  private static final Pattern DOCUMENTS =
      Pattern.compile("ST_ASGEOJSON|JSON_(SCHEMA_VALIDATION_REPORT|ARRAY|OBJECT|SET|SEARCH)");

  private static final Pattern COUNTS =
      Pattern.compile(
          "ST_(SRID|DIMENSION|NUM(POINTS|GEOMETRIES|INTERIORRINGS?))|JSON_STORAGE_(SIZE|FREE)");
  private static final Pattern MEASURES =
      Pattern.compile(
          "ST_(?!AS).*|MBR.*|MATCH|EXTRACTVALUE|JSON_SCHEMA_VALID|FORMAT|CONVERT_TZ|STR_TO_DATE");

  private ServerTypes() {}

  static Optional<Scalar> of(Call call, MySqlRules rules) throws SQLException {
    if (call.name().equals("RAND") || call.name().equals("UUID_SHORT")) {
      return Optional.of(
          new Scalar(call.name().equals("RAND") ? Types.DOUBLE : Types.UNSIGNED, null, false));
    }
    // Without columns a typed call would be computed once, and its arguments may not be stable.
    boolean constant = call.operands().stream().allMatch(Operand::isConstant);
    boolean vague = call.types().stream().anyMatch(type -> type.kind() == Kind.OPAQUE);
    SqlType type = constant && vague && !call.name().startsWith("ST_") ? null : type(call, rules);
    boolean measures = MEASURES.matcher(call.name()).matches();
    return Optional.ofNullable(type).map(known -> new Scalar(known, null, true, measures));
  }

  private static @Nullable SqlType type(Call call, MySqlRules rules) throws SQLException {
    String name = call.name();
    if (DOUBLES.matcher(name).matches()) {
      return Types.DOUBLE;
    } else if (TRUTHS.matcher(name).matches()) {
      return rules.isMariaDb() ? Types.small(1, false) : Types.integer(1, false);
    } else if (COUNTS.matcher(name).matches()) {
      return rules.isMariaDb() ? SqlType.of(Kind.INT) : SqlType.BIGINT;
    } else if (name.matches("FORMAT_(BYTES|PICO_TIME)")) {
      return rules.text(11).withCollation("utf8mb3_general_ci", Derivation.COERCIBLE);
    } else if (name.equals("STR_TO_DATE")
        && call.size() == 2
        && call.constant(1) instanceof String format) {
      return DateScanner.type(format);
    } else if (TEXTS.matcher(name).matches()) {
      // The name of a day is its number in arithmetic.
      return name.endsWith("NAME") ? Types.facade(rules.text(9)) : rules.text(0);
    } else if (BYTES.matcher(name).matches()) {
      return Types.bytes(0);
    } else if (DOCUMENTS.matcher(name).matches() && !rules.isMariaDb()) {
      return JsonValues.JSON;
    }
    boolean ofTexts =
        name.matches("EXTRACTVALUE|UPDATEXML")
            && call.types().stream().allMatch(type -> type.kind().isText());
    return ofTexts ? Derivation.sized(Derivation.of(call.types(), rules), MySqlTypes.LONG) : null;
  }
}
