package dev.cipolla.databases.mysql;

import dev.cipolla.dialect.ServerRoutines;
import dev.cipolla.dialect.ServerTriggers;
import dev.cipolla.dialect.Sql;
import dev.cipolla.error.Errors;
import dev.cipolla.schema.Definer;
import dev.cipolla.schema.Procedure;
import dev.cipolla.schema.SchemaObject;
import dev.cipolla.schema.SqlText;
import dev.cipolla.sql.Syntax;
import dev.cipolla.sql.Token;
import dev.cipolla.sql.Tokens;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The procedures or functions of a MySQL or MariaDB server. One that lives in the catalog has a
 * stand-in there, with its name, parameters and definer but not its body. The stand-in holds the
 * grants, so the server decides who may call or drop the procedure.
 */
record MySqlServerRoutines(Connection raw, Syntax syntax, SchemaObject.Kind kind)
    implements ServerRoutines {
  static final String STAND_IN = "cipolla_stand_in";
  private static final int NO_SUCH_ROUTINE = 1305;
  private static final int WRONG_ARGUMENT_COUNT = 1318;
  private static final int NO_SUCH_ACCOUNT = 1141;
  private static final Set<Integer> DENIED = Set.of(1044, 1142, 1143, 1370);

  /** So many more arguments than parameters that no procedure of the name can run. */
  private static final int SURPLUS_ARGUMENTS = 100;

  /** These only name other modes, or concern statements that no routine in the driver has. */
  private static final Set<String> IDLE_MODES =
      Set.of("", "TRADITIONAL", "NO_AUTO_CREATE_USER", "NO_DIR_IN_CREATE");

  private static final Set<String> MODES_OF_QUERIES =
      Set.of("ONLY_FULL_GROUP_BY", "STRICT_ALL_TABLES", "NO_ENGINE_SUBSTITUTION");

  private static final String RAW_BACKSLASHES = "NO_BACKSLASH_ESCAPES";

  MySqlServerRoutines(Connection raw, Syntax syntax) {
    this(raw, syntax, SchemaObject.Kind.PROCEDURE);
  }

  static String standInBody(String statements) {
    return STAND_IN + ": BEGIN " + statements + " END";
  }

  static String signal(String message) {
    return "SIGNAL SQLSTATE '42000' SET MYSQL_ERRNO = "
        + NO_SUCH_ROUTINE
        + ", MESSAGE_TEXT = '"
        + message
        + "';";
  }

  /** A definition that the server shows, as the mode that it was created in reads it. */
  static Tokens tokens(String sql, String sqlMode, Syntax syntax) throws SQLException {
    List<String> modes = List.of(sqlMode.split(",", -1));
    return Tokens.of(
        sql,
        new Syntax(
            syntax.language(),
            syntax.version(),
            modes.contains("ANSI_QUOTES"),
            !modes.contains(RAW_BACKSLASHES),
            modes.contains("PIPES_AS_CONCAT")));
  }

  @Override
  public ServerRoutines functions() {
    return new MySqlServerRoutines(raw, syntax, SchemaObject.Kind.FUNCTION);
  }

  @Override
  public ServerTriggers triggers() {
    return new MySqlTriggers(raw, syntax);
  }

  @Override
  public String withBody(String shown, String body) {
    return isStandIn(shown)
        ? shown.substring(0, shown.indexOf(STAND_IN + ": BEGIN")) + body
        : shown;
  }

  static boolean isStandIn(String sql) {
    return sql.contains(STAND_IN + ": BEGIN");
  }

  @Override
  public String standIn(String header) throws SQLException {
    Tokens tokens = Tokens.of(header, syntax);
    StringBuilder sql = new StringBuilder();
    int copied = 0;
    while (!tokens.atEnd()) {
      Token token = tokens.next();
      boolean listsMembers = (token.is("ENUM") || token.is("SET")) && tokens.at("(");
      if (listsMembers && !tokens.peek(-2).is(kind.name())) {
        sql.append(tokens.source(copied, tokens.position() - 1)).append(" TEXT ");
        tokens.balanced();
        copied = tokens.position();
      }
    }
    String refusal =
        signal("This " + noun() + " works on encrypted tables: call it through Cipolla");
    return sql.append(tokens.source(copied, tokens.position()))
        + " "
        + standInBody(kind == SchemaObject.Kind.FUNCTION ? refusal + " RETURN NULL;" : refusal);
  }

  private String noun() {
    return kind.name().toLowerCase(Locale.ROOT);
  }

  @Override
  public void requireExecute(String name, int parameters) throws SQLException {
    boolean function = kind == SchemaObject.Kind.FUNCTION;
    String arguments =
        String.join(
            ",", Collections.nCopies(parameters + (function ? 0 : SURPLUS_ARGUMENTS), "NULL"));
    String call = MySqlSchemas.quote(name) + "(" + arguments + ")";
    try {
      // The right to a function is checked even where no row calls it.
      Sql.execute(raw, function ? "SELECT " + call + " LIMIT 0" : "CALL " + call);
    } catch (SQLException e) {
      if (e.getErrorCode() != WRONG_ARGUMENT_COUNT && e.getErrorCode() != NO_SUCH_ROUTINE) {
        throw e;
      }
    }
  }

  @Override
  public void requireProcedure(@Nullable String database, String name) throws SQLException {
    String arguments = String.join(",", Collections.nCopies(2 * SURPLUS_ARGUMENTS, "NULL"));
    try {
      Sql.execute(raw, "CALL " + MySqlSchemas.qualified(database, name) + "(" + arguments + ")");
    } catch (SQLException e) {
      if (e.getErrorCode() != WRONG_ARGUMENT_COUNT) {
        throw e;
      }
    }
  }

  @Override
  public Optional<Procedure.Settings> settingsOf(String name) throws SQLException {
    return Sql.rows(
            raw,
            "SELECT sql_mode, collation_connection, definer, security_type FROM information_schema.routines"
                + " WHERE routine_schema = DATABASE() AND routine_type = ? AND routine_name = ?",
            kind.name(),
            name)
        .stream()
        .findFirst()
        .map(
            row ->
                new Procedure.Settings(
                    row.get(0), row.get(1), new Definer(row.get(2), row.get(3).equals("INVOKER"))));
  }

  @Override
  public boolean lacksFunction(String name) throws SQLException {
    if (!name.matches("[A-Za-z_][A-Za-z0-9_$]*")) {
      return false;
    }
    try {
      Sql.execute(raw, "SELECT " + name + "() LIMIT 0");
      return false;
    } catch (SQLException e) {
      if (String.valueOf(e.getSQLState()).startsWith("08")) {
        throw e;
      }
      return e.getErrorCode() == NO_SUCH_ROUTINE;
    }
  }

  @Override
  public List<String> names() throws SQLException {
    return Sql.column(
        raw,
        "SELECT routine_name FROM information_schema.routines WHERE routine_schema = DATABASE() AND routine_type = ? LIMIT 1000000",
        kind.name());
  }

  @Override
  public Procedure.Settings settingsOfSession() throws SQLException {
    List<String> row =
        Sql.rows(raw, "SELECT @@sql_mode, @@collation_connection, CURRENT_USER() LIMIT 1").get(0);
    return new Procedure.Settings(row.get(0), row.get(1), new Definer(row.get(2), false));
  }

  @Override
  public Difference compare(Procedure.Settings session, Procedure.Settings own) {
    Set<String> left = session.sqlMode().equals(own.sqlMode()) ? Set.of() : modesAtRunTime(session);
    Set<String> right = session.sqlMode().equals(own.sqlMode()) ? Set.of() : modesAtRunTime(own);
    if (left.equals(right)) {
      return session.collation().equals(own.collation()) ? Difference.NONE : Difference.IN_QUERIES;
    }
    left.removeAll(MODES_OF_QUERIES);
    right.removeAll(MODES_OF_QUERIES);
    return left.equals(right) ? Difference.IN_QUERIES : Difference.IN_WRITES;
  }

  private static Set<String> modesAtRunTime(Procedure.Settings settings) {
    Set<String> modes = new HashSet<>(List.of(settings.sqlMode().split(",", -1)));
    modes.removeAll(IDLE_MODES);
    if (modes.contains("STRICT_ALL_TABLES")) {
      modes.add("STRICT_TRANS_TABLES");
    }
    return modes;
  }

  @Override
  public Procedure.Settings fitted(Procedure.Settings own, Procedure.Settings session) {
    String mode = own.sqlMode();
    // The wrapped driver goes on escaping values as the session did.
    if (mode.contains(RAW_BACKSLASHES) != session.sqlMode().contains(RAW_BACKSLASHES)) {
      List<String> modes = new ArrayList<>(List.of(mode.split(",", -1)));
      if (!modes.remove(RAW_BACKSLASHES)) {
        modes.add(RAW_BACKSLASHES);
      }
      modes.remove("");
      mode = String.join(",", modes);
    }
    return new Procedure.Settings(
        mode, inCharacterSetOf(session.collation(), own.collation()), own.definer());
  }

  /** The nearest collation of another one's character set. */
  private static String inCharacterSetOf(String other, String collation) {
    String prefix = other.substring(0, other.indexOf('_') + 1);
    if (collation.startsWith(prefix)) {
      return collation;
    } else if (!prefix.equals("utf8mb4_")) {
      return other;
    }
    return prefix
        + (!collation.endsWith("_ci")
            ? "bin"
            : collation.endsWith("_unicode_ci") ? "unicode_ci" : "general_ci");
  }

  @Override
  public String switchTo(Procedure.Settings settings) {
    return "SET sql_mode = %s, collation_connection = %s"
        .formatted(
            SqlText.string(settings.sqlMode(), syntax),
            SqlText.string(settings.collation(), syntax));
  }

  @Override
  public int recursionLimit() throws SQLException {
    return Integer.parseInt(Sql.column(raw, "SELECT @@max_sp_recursion_depth LIMIT 1").get(0));
  }

  @Override
  public Optional<Tokens> definition(@Nullable String database, String name) throws SQLException {
    List<String> row;
    try {
      row =
          Sql.rows(raw, "SHOW CREATE " + kind + " " + MySqlSchemas.qualified(database, name))
              .get(0);
    } catch (SQLException e) {
      if (String.valueOf(e.getSQLState()).startsWith("42")) {
        return Optional.empty();
      }
      throw e;
    }
    return row.get(2).isEmpty()
        ? Optional.empty()
        : Optional.of(tokens(row.get(2), row.get(1), syntax));
  }

  @Override
  public void drop(String name) throws SQLException {
    Sql.execute(raw, "DROP " + kind + " IF EXISTS " + MySqlSchemas.quote(name));
  }

  @Override
  public List<String> grantsOf(String name) throws SQLException {
    List<String> grants = new ArrayList<>();
    try {
      for (List<String> row :
          Sql.rows(
              raw,
              "SELECT CONCAT(user, '@', host), proc_priv FROM mysql.procs_priv WHERE db = DATABASE()"
                  + " AND routine_type = ? AND routine_name = ? AND proc_priv <> ''",
              kind.name(),
              name)) {
        grants.add(
            "GRANT %s ON %s %s TO %s"
                .formatted(
                    row.get(1).replace("Grant", "GRANT OPTION"),
                    kind,
                    MySqlSchemas.quote(name),
                    new Definer(row.get(0), false).sql(syntax)));
      }
    } catch (SQLException e) {
      if (!DENIED.contains(e.getErrorCode())) {
        throw e;
      }
      throw Errors.refusal(
          "to move the " + noun() + " " + name + ", whose grants this user cannot read",
          "Grant SELECT on mysql.procs_priv, or drop it and create it again afterwards.");
    }
    return grants;
  }

  @Override
  public boolean hasGrants(String view) throws SQLException {
    String rest = "_privileges WHERE table_schema = DATABASE() AND table_name = ?";
    String sql =
        "SELECT 1 FROM information_schema.table%s UNION SELECT 1 FROM information_schema.column%s"
            .formatted(rest, rest);
    return !Sql.column(raw, sql, view, view).isEmpty();
  }

  @Override
  public boolean lacks(Definer definer) throws SQLException {
    try {
      Sql.rows(raw, "SHOW GRANTS FOR " + definer.sql(syntax));
      return false;
    } catch (SQLException e) {
      if (e.getErrorCode() != NO_SUCH_ACCOUNT && !DENIED.contains(e.getErrorCode())) {
        throw e;
      }
      return e.getErrorCode() == NO_SUCH_ACCOUNT;
    }
  }
}
