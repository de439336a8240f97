package dev.cipolla.jdbc;

import java.util.EnumSet;
import java.util.Locale;
import java.util.Properties;
import java.util.Set;
import java.util.TimeZone;
import org.jspecify.annotations.Nullable;

/**
 * The options of the wrapped driver that decide what an application sees. They are read from the
 * live connection, so it does not matter where they were set.
 */
public final class DriverOptions {

  public static final String TRUNCATION = "jdbcCompliantTruncation";
  public static final String HAS_FRACTIONS = "serverSupportsFracSecs";

  private final Properties values;

  private final Set<Habit> habits;

  final WrappedDriver driver;

  public final boolean tinyIntIsBit;
  public final boolean bitIsBoolean;
  public final boolean yearIsDate;

  final boolean roundsFractions;
  final boolean checksRanges;
  final boolean emptyIsZero;
  public final boolean padsChars;
  final boolean sendsFractions;

  /** Connector/J keeps the fractions in text even for a server that it believes has none. */
  final boolean writesFractions;

  final boolean sendsTimeFractions;
  final boolean oldAliases;
  final boolean findsColumnNames;
  final boolean scrollTolerant;
  final boolean serverPrepares;
  final boolean continuesBatches;
  final boolean multiQueries;
  final boolean rewritesBatches;

  /** The zone in which java.sql.Date and Time are read: the JVM's, or the session's. */
  public final TimeZone localZone;

  /** The zone in which a date with a time is an instant. */
  final TimeZone instantZone;

  /**
   * The {@code values} are named as Connector/J names them, and one that is missing is as JDBC has
   * it.
   */
  public DriverOptions(
      WrappedDriver driver,
      Set<Habit> habits,
      Properties values,
      TimeZone localZone,
      @Nullable TimeZone connectionZone) {
    this.localZone = localZone;
    this.values = values;
    this.driver = driver;
    this.habits = EnumSet.copyOf(habits);

    tinyIntIsBit = flag("tinyInt1isBit", true);
    bitIsBoolean = flag("transformedBitIsBoolean", false);
    yearIsDate = flag("yearIsDateType", true);

    checksRanges = flag(TRUNCATION, true);
    roundsFractions = has(Habit.ROUNDS_FRACTIONS);
    emptyIsZero = flag("emptyStringsConvertToZero", false);
    padsChars = flag("padCharsWithSpace", false);
    writesFractions = flag("sendFractionalSeconds", true);
    sendsFractions = writesFractions && flag(HAS_FRACTIONS, true);
    sendsTimeFractions = sendsFractions && flag("sendFractionalSecondsForTime", true);
    oldAliases = flag("useOldAliasMetadataBehavior", false);
    findsColumnNames = flag("useColumnNamesInFindColumn", true);
    scrollTolerant = flag("scrollTolerantForwardOnly", false);
    serverPrepares = flag("useServerPrepStmts", true);
    continuesBatches = flag("continueBatchOnError", true);
    rewritesBatches = has(Habit.JOINS_BATCHES) && flag("rewriteBatchedStatements", false);
    multiQueries = flag("allowMultiQueries", true);
    instantZone =
        connectionZone != null && flag("preserveInstants", true) ? connectionZone : localZone;
  }

  boolean has(Habit habit) {
    return habits.contains(habit);
  }

  public boolean flag(String name, boolean otherwise) {
    String value = values.getProperty(name);
    return value == null
        ? otherwise
        : value.equalsIgnoreCase("true") || value.equalsIgnoreCase("yes");
  }

  /** EXCEPTION, CONVERT_TO_NULL or ROUND. */
  String zeroDates() {
    return values.getProperty("zeroDateTimeBehavior", "EXCEPTION").toUpperCase(Locale.ROOT);
  }
}
