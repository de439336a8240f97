package dev.cipolla.dialect;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** How MariaDB describes and defines tables. */
final class MariaDbSchemas extends MySqlSchemas {
  private final DdlWriter writer = new MariaDbDdl(SHOWN);

  /** The default collations depend on the version, and on a setting. */
  @Override
  @Nullable String usualCollation(String charset) {
    return null;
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
    return Optional.of(new Listings(writer));
  }
}
