package dev.cipolla.databases.mysql.eval;

import dev.cipolla.error.Fault;
import dev.cipolla.eval.Aggregator;
import dev.cipolla.eval.Context;
import dev.cipolla.eval.common.Cast;
import dev.cipolla.value.CharacterSet;
import dev.cipolla.value.Kind;
import dev.cipolla.value.SqlType;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One group's GROUP_CONCAT, which is cut at group_concat_max_len bytes. */
final class GroupConcat implements Aggregator.Accumulator {
  private record Settings(
      SqlType type, List<Cast> casts, String separator, long limit, CharacterSet characters) {}

  private final Settings settings;
  private @Nullable StringBuilder text;

  private GroupConcat(Settings settings) {
    this.settings = settings;
  }

  static Aggregator of(List<SqlType> arguments, String separator, MySqlRules rules)
      throws SQLException {
    long limit = rules.environment().groupConcatLimit();
    SqlType met = Derivation.of(arguments, rules);
    boolean binary = met.kind().isBinary();
    SqlType type =
        limit <= 512
            ? Derivation.sized(met, limit)
            : SqlType.of(binary ? Kind.BLOB : Kind.TEXT, 0xFFFF, 0)
                .withCollation(met.collation(), met.coercibility());
    List<Cast> casts = new ArrayList<>();
    for (SqlType argument : arguments) {
      casts.add(
          ZeroDates.keptByTemporaryTable(rules)
              .then(Derivation.reader(type, arguments.size()).from(argument)));
    }
    String between =
        binary
            ? new String(separator.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1)
            : separator;
    Settings settings =
        new Settings(
            type, casts, between, limit, binary ? CharacterSet.LATIN1 : Read.characters(type));
    return new Aggregator(
        rules.isMariaDb() && !binary ? Types.facade(type) : type, () -> new GroupConcat(settings));
  }

  @Override
  public void add(@Nullable Object[] arguments, Context context) throws SQLException {
    if (text != null && text.length() > settings.limit) {
      return;
    }
    StringBuilder item = new StringBuilder();
    for (int i = 0; i < arguments.length; i++) {
      Object argument = arguments[i];
      if (argument == null) {
        return;
      }
      item.append(settings.casts.get(i).apply(argument, context));
    }
    text = text == null ? item : text.append(settings.separator).append(item);
  }

  @Override
  public @Nullable Object result(Context context) throws SQLException {
    if (text == null) {
      return null;
    }
    String kept = Strings.leftBytes(text.toString(), settings.limit, settings.characters);
    if (kept.length() < text.length()) {
      Warnings.raise(Fault.error("HY000", 1260, "A row was cut by GROUP_CONCAT()"), context);
    }
    return Derivation.result(kept, settings.type);
  }
}
