package dev.cipolla.databases.mysql;

import dev.cipolla.dialect.ChangeSupport;
import dev.cipolla.dialect.DdlWriter;
import dev.cipolla.dialect.GenerationRules;
import dev.cipolla.dialect.Listings;
import dev.cipolla.schema.Column;
import dev.cipolla.schema.Table;
import dev.cipolla.sql.Syntax;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How MariaDB describes and defines tables. */
final class MariaDbSchemas extends MySqlSchemas {
  private final DdlWriter writer = new MariaDbDdl(SHOWN);

  @Override
  Syntax shownSyntax() {
    return new Syntax(new MariaDbLanguage(), 999_999, false, true, false);
  }

  /** The default collations depend on the version, and on a setting. */
  @Override
  @Nullable String usualCollation(String charset) {
    return null;
  }

  /** A uca1400 collation may be named without its character set. */
  @Override
  public String collation(
      Connection raw,
      @Nullable String charset,
      @Nullable String collation,
      @Nullable String inherited)
      throws SQLException {
    if (collation == null || !collation.startsWith("uca1400_")) {
      return super.collation(raw, charset, collation, inherited);
    }
    String usual = super.collation(raw, charset, null, inherited);
    return usual.substring(0, usual.indexOf('_') + 1) + collation;
  }

  @Override
  public DdlWriter writer() {
    return writer;
  }

  @Override
  public ChangeSupport changes() {
    return new MariaDbChanges();
  }

  @Override
  public Optional<Listings> listings() {
    return Optional.of(new MariaDbListings(writer));
  }

  /** Unlike MySQL, MariaDB lets TEXT and BLOB columns have a constant default. */
  @Override
  public void validate(Column column) throws SQLException {
    super.validate(column.withDefault(null));
  }

  /** MariaDB hashes or shortens a long key, and lets tables share the name of a CHECK. */
  @Override
  public void validate(Connection raw, Table table, List<Table> others) throws SQLException {
    MySqlLimits.checkPrefixes(table);
  }

  @Override
  public boolean demandsValueWithoutDefault() {
    return false;
  }

  @Override
  public Optional<GenerationRules> generations() {
    return Optional.of(new MariaDbGenerations(shownSyntax()));
  }
}
