package dev.cipolla.databases.mysql.eval;

import dev.cipolla.databases.mysql.json.Json;
import dev.cipolla.databases.mysql.json.JsonPath;
import dev.cipolla.databases.mysql.json.JsonWriter;
import dev.cipolla.databases.mysql.json.Place;
import dev.cipolla.eval.Scalar;
import dev.cipolla.eval.common.Call;
import dev.cipolla.eval.common.LikePattern;
import dev.cipolla.eval.common.Unknown;
import dev.cipolla.value.Collation;
import dev.cipolla.value.SqlType;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** MariaDB's JSON_SEARCH, which matches every scalar as text, in the document's collation. */
final class MariaDbJsonSearch {
  private MariaDbJsonSearch() {}

  static Scalar of(Call call, SqlType type, MySqlRules rules) throws SQLException {
    if (call.size() > 3 || rules.mode("NO_BACKSLASH_ESCAPES") || call.type(2).kind().isBinary()) {
      throw Unknown.operands();
    }
    return call.strictOnceLoaded(
        MariaDbJson.asJson(type),
        () -> {
          Collation collation = rules.collation(type);
          return a ->
              matches(
                  JsonFunctions.json(a, 0),
                  a.text(1),
                  new LikePattern(a.text(2), '\\', collation::likeClass));
        },
        MariaDbJson::document,
        Read.STRING,
        Read.STRING);
  }

  private static @Nullable Object matches(Json document, String mode, LikePattern pattern)
      throws SQLException {
    if (!mode.matches("(?i)one|all")) {
      throw Unknown.value("a word other than 'one' or 'all' in JSON_SEARCH");
    }
    List<Json> paths = new ArrayList<>();
    for (Place place : Place.root(document).descendants()) {
      if (place.value() instanceof Json.Atom atom && pattern.matches(JsonValues.unquoted(atom))) {
        if (place.route().stream()
            .anyMatch(step -> step instanceof String key && !JsonPath.isIdentifier(key))) {
          throw Unknown.value("a key that needs quotes in JSON_SEARCH");
        }
        paths.add(Json.string(place.path()));
        if (mode.equalsIgnoreCase("one")) {
          break;
        }
      }
    }
    return paths.isEmpty()
        ? null
        : JsonWriter.plain(paths.size() == 1 ? paths.get(0) : new Json.Array(paths));
  }
}
