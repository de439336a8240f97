package dev.cipolla.schema;

import dev.cipolla.onion.Form;
import dev.cipolla.value.SqlType;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A column of a plain or protected table.
 *
 * @param defaultSql an expression, as in {@code 'new'} or {@code CURRENT_TIMESTAMP(6)}
 * @param stampsUpdates has ON UPDATE CURRENT_TIMESTAMP
 * @param generated computed from other columns, and so never given a value
 * @param invisible left out of {@code *}
 * @param storage what readers use
 * @param shadow what writers fill too while the column is being changed. It has the new cells
 *     alone, and so may have no readable one.
 * @param definition the SQL after a plain column's name, without keys and CHECKs. It is empty where
 *     the other components say all there is. A protected column keeps only its {@link Generation}.
 * @param demandsValue may be NULL, but has lost that as its default
 */
public record Column(
    String name,
    boolean nullable,
    @Nullable String defaultSql,
    boolean stampsUpdates,
    boolean autoIncrement,
    boolean generated,
    boolean invisible,
    Storage storage,
    @Nullable Storage shadow,
    String comment,
    String definition,
    boolean demandsValue) {
  public Column(
      String name,
      boolean nullable,
      @Nullable String defaultSql,
      boolean stampsUpdates,
      boolean autoIncrement,
      boolean generated,
      boolean invisible,
      Storage storage,
      @Nullable Storage shadow,
      String comment,
      String definition) {
    this(
        name,
        nullable,
        defaultSql,
        stampsUpdates,
        autoIncrement,
        generated,
        invisible,
        storage,
        shadow,
        comment,
        definition,
        false);
  }

  /** A plain column that has nothing but a type. */
  public static Column plain(String name, SqlType type, boolean nullable, String definition) {
    Storage storage = new Storage.Plain(type, name);
    return new Column(
        name, nullable, null, false, false, false, false, storage, null, "", definition);
  }

  /** A column of the driver's own that no application sees. It has yet to get its cells. */
  public static Column hidden(String name, SqlType type, boolean nullable, String expression) {
    Storage storage = new Storage.Plain(type, name);
    String clause = new Generation(expression, true).clause();
    return new Column(name, nullable, null, false, false, true, true, storage, null, "", clause);
  }

  public SqlType type() {
    return storage.type();
  }

  /** True if only the driver can write it. */
  public boolean isProtected() {
    return storage instanceof Storage.Encrypted || shadow != null;
  }

  public boolean isBound() {
    return storage.isBound() || (shadow != null && shadow.isBound());
  }

  /** What it is going to be found by once its live change is over, if it is part of a key. */
  public Storage newestKeyStorage() {
    return shadow instanceof Storage.Plain
            || (shadow instanceof Storage.Encrypted cells && cells.open(Form.DET).isPresent())
        ? Objects.requireNonNull(shadow)
        : storage;
  }

  /** Whether the driver, and not the server, generates its values. */
  public boolean isComputed() {
    return generated && isProtected();
  }

  public boolean isNamed(String other) {
    return name.equalsIgnoreCase(other);
  }

  public Column withStorage(Storage stored, @Nullable Storage newShadow) {
    String text = stored instanceof Storage.Plain || generated ? definition : "";
    return new Column(
        name,
        nullable,
        defaultSql,
        stampsUpdates,
        autoIncrement,
        generated,
        invisible,
        stored,
        newShadow,
        comment,
        text,
        demandsValue);
  }

  public Column withName(String newName) {
    Storage stored =
        storage instanceof Storage.Plain ? new Storage.Plain(type(), newName) : storage;
    return new Column(
        newName,
        nullable,
        defaultSql,
        stampsUpdates,
        autoIncrement,
        generated,
        invisible,
        stored,
        shadow,
        comment,
        definition,
        demandsValue);
  }

  public Column withNullable(boolean allowed) {
    return new Column(
        name,
        allowed,
        defaultSql,
        stampsUpdates,
        autoIncrement,
        generated,
        invisible,
        storage,
        shadow,
        comment,
        definition,
        demandsValue);
  }

  public Column withDefault(@Nullable String sql) {
    return new Column(
        name,
        nullable,
        sql,
        stampsUpdates,
        autoIncrement,
        generated,
        invisible,
        storage,
        shadow,
        comment,
        definition,
        false);
  }

  /** Without any default, not even NULL. */
  public Column demandingValue() {
    return new Column(
        name,
        nullable,
        null,
        stampsUpdates,
        autoIncrement,
        generated,
        invisible,
        storage,
        shadow,
        comment,
        definition,
        true);
  }

  public Column withInvisible(boolean hidden) {
    return new Column(
        name,
        nullable,
        defaultSql,
        stampsUpdates,
        autoIncrement,
        generated,
        hidden,
        storage,
        shadow,
        comment,
        definition,
        demandsValue);
  }

  public Column withDefinition(String sql) {
    return new Column(
        name,
        nullable,
        defaultSql,
        stampsUpdates,
        autoIncrement,
        generated,
        invisible,
        storage,
        shadow,
        comment,
        sql,
        demandsValue);
  }

  /** Leaves out the default, which may be a protected value. */
  @Override
  public String toString() {
    return "Column[" + name + "]";
  }
}
