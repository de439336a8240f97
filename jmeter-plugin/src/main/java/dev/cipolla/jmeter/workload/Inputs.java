package dev.cipolla.jmeter.workload;

import dev.cipolla.jmeter.method.UsageException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A query's parameters as the fields of a web request. A field is named as in the SQL, without the
 * colon, and has the type of the values that its source gives. Safe for any number of threads.
 */
public final class Inputs {
  /** Names a field whose value is NULL. No parameter can have a hyphen in its name. */
  public static final String NULL = "is-null";

  /** Decides what a transaction leaves to chance, so that two targets do the same. */
  public static final String SEED = "random-seed";

  private static final int EXAMPLES = 100;
  private static final int LONGEST_LIST = 10_000;

  private final Feed feed;
  private final Map<String, List<Field>> bySource = new LinkedHashMap<>();

  /** One field; a list is given once for each item. */
  public record Field(Reference reference, InputType type, boolean list) {
    public String name() {
      return nameOf(reference);
    }
  }

  public Inputs(Feed feed) {
    this.feed = feed;
    SplittableRandom random = new SplittableRandom(1);
    List<Draw> examples = Stream.generate(() -> feed.draw(random)).limit(EXAMPLES).toList();
    for (Reference reference : references(feed.query())) {
      InputType type =
          InputType.of(
              examples.stream()
                  .flatMap(draw -> items(draw.get(reference)))
                  .filter(Objects::nonNull));
      bySource
          .computeIfAbsent(reference.source(), source -> new ArrayList<>())
          .add(new Field(reference, type, examples.get(0).get(reference) instanceof List));
    }
  }

  /**
   * For a query whose samples cannot be read: their fields are text, for the database to convert.
   */
  public static Inputs unsampled(Query query) {
    Map<String, Source> sources = new LinkedHashMap<>(query.sources());
    sources.replaceAll(
        (name, source) -> {
          if (!source.needsDatabase() || drawnInLoops(query).containsKey(name)) {
            return source;
          }
          Map<String, @Nullable Object> blanks = new LinkedHashMap<>();
          query.references().stream()
              .filter(use -> use.source().equals(name))
              .forEach(use -> blanks.put(Objects.requireNonNullElse(use.column(), ""), ""));
          Source blank = new Source.Rows(List.of(new Source.Row(blanks)));
          return source instanceof Source.Listed ? new Source.Listed(blank, 2, 2) : blank;
        });
    return new Inputs(new Feeds().openOnAll(query.with(query.name(), sources), List.of()));
  }

  public List<Field> fields() {
    return bySource.values().stream().flatMap(List::stream).toList();
  }

  /** Fields that would make a sensible request. */
  public Map<String, List<String>> example() {
    return write(feed.query(), feed.draw(new SplittableRandom()));
  }

  /** The fields of a request with these values. */
  public static Map<String, List<String>> write(Query query, Draw draw) {
    Map<String, List<String>> fields = new LinkedHashMap<>();
    for (Reference reference : references(query)) {
      Object value = draw.get(reference);
      if (value == null) {
        fields.computeIfAbsent(NULL, name -> new ArrayList<>()).add(nameOf(reference));
      } else {
        fields.put(
            nameOf(reference),
            items(value).map(item -> item == null ? "" : InputType.write(item)).toList());
      }
    }
    Script script = query.script();
    if (script.conduct().rollback() > 0
        || !script.steps().stream().allMatch(Step.Sql.class::isInstance)) {
      fields.put(SEED, List.of(Long.toString((long) (draw.luck(SEED) * Long.MAX_VALUE))));
    }
    return fields;
  }

  /**
   * The values of a request with these fields.
   *
   * @throws UsageException for a field that is unknown, missing, repeated or of another type
   */
  public Draw read(Map<String, List<String>> given) {
    List<String> names = fields().stream().map(Field::name).toList();
    List<String> nulls = given.getOrDefault(NULL, List.of());
    for (String name : Stream.concat(given.keySet().stream(), nulls.stream()).toList()) {
      if (!names.contains(name) && !name.equals(NULL) && !name.equals(SEED)) {
        throw new UsageException(
            feed.query().name()
                + " has no parameter "
                + name
                + "; it takes "
                + (names.isEmpty() ? "none" : String.join(", ", names))
                + ".");
      }
    }
    List<String> seed = given.get(SEED);
    Draw draw =
        feed.draw(
            seed == null
                ? new SplittableRandom()
                : new SplittableRandom(
                    ((Number) InputType.WHOLE.read(SEED, seed.get(0))).longValue()));
    bySource.forEach(
        (source, fields) ->
            draw.set(
                source,
                fields.get(0).list() ? several(fields, given) : single(fields, given, nulls)));
    return draw;
  }

  /** The sources that a transaction's loops draw from while it runs, and so no request gives. */
  public static Map<String, Source> drawnInLoops(Query query) {
    Map<String, Source> drawn = new LinkedHashMap<>();
    Step.flatten(query.script().steps())
        .flatMap(
            step ->
                step instanceof Step.Repeat repeat
                    ? repeat.fresh().stream()
                    : step instanceof Step.Each each ? each.fresh().stream() : Stream.empty())
        .forEach(name -> drawn.put(name, Objects.requireNonNull(query.sources().get(name))));
    return drawn;
  }

  private static Source.Row single(
      List<Field> fields, Map<String, List<String>> given, List<String> nulls) {
    return row(
        fields,
        field -> {
          if (nulls.contains(field.name())) {
            return null;
          }
          List<String> texts = required(field, given);
          if (texts.size() > 1) {
            throw new UsageException(field.name() + " is given more than once.");
          }
          return field.type().read(field.name(), texts.get(0));
        });
  }

  /** The lists of one source are its columns. An item that is empty in all of them is left out. */
  private static Draw.Several several(List<Field> fields, Map<String, List<String>> given) {
    Map<Field, List<String>> columns = new HashMap<>();
    for (Field field : fields) {
      List<String> texts = required(field, given);
      columns.put(
          field,
          field.type() == InputType.WHOLE
              ? List.of(String.join(",", texts).split(",", -1))
              : texts);
    }
    String names = fields.stream().map(Field::name).collect(Collectors.joining(" and "));
    List<Integer> sizes = columns.values().stream().map(List::size).distinct().toList();
    if (sizes.size() > 1) {
      throw new UsageException(names + " must have the same number of items.");
    }
    List<Object> rows = new ArrayList<>();
    for (int i = 0; i < sizes.get(0) && rows.size() <= LONGEST_LIST; i++) {
      int item = i;
      if (columns.values().stream().anyMatch(texts -> !texts.get(item).isEmpty())) {
        rows.add(
            row(
                fields,
                field -> {
                  String text = Objects.requireNonNull(columns.get(field)).get(item);
                  return text.isEmpty() && field.type() != InputType.TEXT
                      ? null
                      : field.type().read(field.name(), text);
                }));
      }
    }
    if (rows.isEmpty() || rows.size() > LONGEST_LIST) {
      throw new UsageException(names + " must have from 1 to " + LONGEST_LIST + " items.");
    }
    return new Draw.Several(rows);
  }

  /** A name without a column means a row's first cell. */
  private static Source.Row row(List<Field> fields, Function<Field, @Nullable Object> value) {
    Map<String, @Nullable Object> cells = new LinkedHashMap<>();
    fields.stream()
        .sorted(Comparator.comparing(field -> field.reference().column() != null))
        .forEach(
            field ->
                cells.put(
                    Objects.requireNonNullElse(field.reference().column(), ""),
                    value.apply(field)));
    return new Source.Row(cells);
  }

  private static List<String> required(Field field, Map<String, List<String>> given) {
    List<String> texts = given.get(field.name());
    if (texts == null) {
      throw new UsageException(
          field.name() + " is missing; it must be " + field.type().description() + ".");
    }
    return texts;
  }

  /** What the timed steps use of the query's sources, and do not draw themselves. */
  private static Set<Reference> references(Query query) {
    Map<String, Source> inLoops = drawnInLoops(query);
    Set<Reference> used = new LinkedHashSet<>();
    List<Step> steps = Step.flatten(query.script().steps()).toList();
    steps.stream()
        .filter(step -> !(step instanceof Step.Each))
        .forEach(step -> used.addAll(step.references()));
    for (Step step : steps) {
      // A loop needs only its list's length, which any of the list's columns gives.
      if (step instanceof Step.Each each
          && used.stream().noneMatch(other -> other.source().equals(each.name()))) {
        used.addAll(each.references());
      }
    }
    for (Source source : inLoops.values()) {
      if (source instanceof Source.Text text) {
        used.addAll(text.references());
      }
    }
    used.removeIf(
        reference ->
            inLoops.containsKey(reference.source())
                || !query.sources().containsKey(reference.source()));
    return used;
  }

  private static Stream<@Nullable Object> items(@Nullable Object value) {
    return value instanceof List<?> list
        ? new ArrayList<@Nullable Object>(list).stream()
        : Stream.ofNullable(value);
  }

  private static String nameOf(Reference reference) {
    return reference.toString().substring(1);
  }
}
