package dev.cipolla.databases.mysql;

import dev.cipolla.schema.Names;
import java.sql.SQLException;
import java.sql.SQLSyntaxErrorException;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Says what to grant when MySQL denies a table or column that the application has never heard of.
 */
final class MissingGrants {
  private static final int TABLE_DENIED = 1142;
  private static final int COLUMN_DENIED = 1143;
  private static final String COMMAND = "cipolla privileges";
  private static final Pattern QUOTES = Pattern.compile("['`]");

  private MissingGrants() {}

  static boolean isAboutStorage(SQLException error) {
    String message = String.valueOf(error.getMessage());
    return (error.getErrorCode() == TABLE_DENIED || error.getErrorCode() == COLUMN_DENIED)
        && !message.contains(COMMAND)
        && Stream.of(QUOTES.split(message, -1))
            .anyMatch(name -> Names.isReserved(name) || Names.isCell(name));
  }

  static SQLException explain(SQLException error) {
    return new SQLSyntaxErrorException(
        error.getMessage()
            + ". Every user needs SELECT on "
            + Names.CATALOG
            + ", and a grant on columns must name their stored forms and the table's marker. '"
            + COMMAND
            + "' prints the grants that a GRANT stands for.",
        error.getSQLState(),
        error.getErrorCode(),
        error);
  }
}
