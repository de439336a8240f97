package dev.cipolla.databases.mysql;

import dev.cipolla.dialect.Sql;
import dev.cipolla.error.Errors;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Finds the Java time zone that a MySQL session's is. */
final class MySqlZones {
  private MySqlZones() {}

  static ZoneId of(Connection raw) throws SQLException {
    List<String> names =
        Sql.rows(raw, "SELECT @@session.time_zone, @@system_time_zone LIMIT 1").get(0);
    if (!names.get(0).equals("SYSTEM")) {
      return ZoneId.getAvailableZoneIds().stream()
          .filter(names.get(0)::equalsIgnoreCase)
          .findFirst()
          .map(ZoneId::of)
          .or(
              () ->
                  names.get(0).matches("[+-]\\d\\d:\\d\\d")
                      ? Optional.of(ZoneId.of(names.get(0)))
                      : Optional.empty())
          .orElseThrow(() -> unknown(names.get(0)));
    }
    if (names.get(1).equals("UTC")) {
      return ZoneOffset.UTC;
    }
    // The server's own zone has only an abbreviation, so the JVM's is tried against it, month by
    // month.
    List<String> clock =
        Sql.column(
            raw,
            "WITH RECURSIVE n (i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 815)"
                + " SELECT DATE_FORMAT(FROM_UNIXTIME(86400 + i * 2629746), '%Y-%m-%dT%T') FROM n ORDER BY i LIMIT 816");
    return Stream.of(ZoneId.systemDefault(), ZoneOffset.UTC)
        .filter(
            zone ->
                IntStream.range(0, clock.size())
                    .allMatch(
                        i ->
                            LocalDateTime.ofInstant(
                                    Instant.ofEpochSecond(86_400 + i * 2_629_746L), zone)
                                .equals(LocalDateTime.parse(clock.get(i)))))
        .findFirst()
        .orElseThrow(() -> unknown(names.get(1)));
  }

  private static SQLException unknown(String name) {
    return Errors.refusal(
        "a protected TIMESTAMP in the session time zone "
            + name
            + ", whose rules the driver does not know",
        "Set time_zone to an offset or a region's name.");
  }
}
