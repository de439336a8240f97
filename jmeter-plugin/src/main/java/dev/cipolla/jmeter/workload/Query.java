package dev.cipolla.jmeter.workload;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A named statement of a workload.
 *
 * @param group queries of one group are measured together
 * @param ordered whether the targets must give the rows in the same order
 * @param before run for each request ahead of time, untimed, such as inserting a row to delete
 * @param after run for each request afterwards, untimed, to leave the data as it was
 * @param check a SELECT that shows a write's effect, for comparing the targets
 */
public record Query(
    String name,
    String about,
    String group,
    int weight,
    boolean ordered,
    NamedSql sql,
    @Nullable NamedSql before,
    @Nullable NamedSql after,
    @Nullable NamedSql check,
    Map<String, Source> sources) {

  /** Every use of a parameter, in the statements and in text sources. */
  List<Reference> references() {
    List<Reference> all = new ArrayList<>();
    Stream.of(sql, before, after, check)
        .filter(Objects::nonNull)
        .forEach(s -> all.addAll(s.references()));
    for (Reference direct : List.copyOf(all)) {
      if (sources.get(direct.source()) instanceof Source.Text text) {
        all.addAll(text.references());
      }
    }
    return all;
  }

  public Query named(String other) {
    return new Query(other, about, group, weight, ordered, sql, before, after, check, sources);
  }
}
