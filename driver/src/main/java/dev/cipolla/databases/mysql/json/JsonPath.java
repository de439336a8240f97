package dev.cipolla.databases.mysql.json;

import dev.cipolla.error.Fault;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A path in MySQL's syntax, such as {@code $.a[last].*}. */
public record JsonPath(List<Leg> legs) {
  private static final String INDEX = "(\\d{1,10}|last(?:\\s*-\\s*\\d{1,10})?)";
  private static final Pattern START = Pattern.compile("\\s*\\$\\s*");
  private static final Pattern LEG =
      Pattern.compile(
          "(?:\\[\\s*(?:(\\*)|"
              + INDEX
              + "(?:\\s+to\\s+"
              + INDEX
              + ")?)\\s*]"
              + "|\\.\\s*(?:(\\*)|(\"(?:[^\"\\\\]++|\\\\.)*+\")|([^\\s.\\[*\"][^\\s.\\[*]*+))"
              + "|(\\*\\*)(?!\\*|\\s*$))\\s*");
  private static final Pattern IDENTIFIER =
      Pattern.compile("[\\p{L}\\p{Nl}$_][\\p{L}\\p{Nl}\\p{Mn}\\p{Nd}\\p{Pc}$\\u200c\\u200d]*+");
  private static final long LARGEST_INDEX = 0xFFFF_FFFFL;

  /** One step of a path. */
  public sealed interface Leg {}

  /** An object's member. */
  public record Member(String key) implements Leg {}

  /** An array's item, counted from its start or back from its last. */
  public record Cell(long index, boolean fromEnd) implements Leg {
    /** May lie outside of the array. */
    long in(int size) {
      return fromEnd ? size - 1 - index : index;
    }
  }

  /** The items from one cell to another. */
  public record Cells(Cell first, Cell last) implements Leg {}

  /** {@code [*]}, {@code .*} and {@code **}. */
  public enum Wildcard implements Leg {
    ITEMS,
    MEMBERS,
    DESCENDANTS
  }

  public static JsonPath parse(String text) throws SQLException {
    Matcher start = START.matcher(text);
    if (!start.lookingAt()) {
      throw invalid(1);
    }
    List<Leg> legs = new ArrayList<>();
    Matcher leg = LEG.matcher(text);
    for (int at = start.end(); at < text.length(); at = leg.end()) {
      if (!leg.region(at, text.length()).lookingAt()) {
        throw invalid(at);
      }
      legs.add(leg(leg));
    }
    return new JsonPath(legs);
  }

  private static Leg leg(Matcher leg) throws SQLException {
    if (leg.group(2) != null) {
      Cell first = cell(leg.group(2), leg.start());
      Cell last = leg.group(3) == null ? null : cell(leg.group(3), leg.start());
      if (last != null && first.fromEnd == last.fromEnd && first.in(0) > last.in(0)) {
        throw invalid(leg.end());
      }
      return last == null ? first : new Cells(first, last);
    } else if (leg.group(5) == null && leg.group(6) == null) {
      return leg.group(1) != null
          ? Wildcard.ITEMS
          : leg.group(4) != null ? Wildcard.MEMBERS : Wildcard.DESCENDANTS;
    }
    try {
      String quoted = leg.group(5) != null ? leg.group(5) : '"' + leg.group(6) + '"';
      String key = ((Json.Atom) JsonReader.parse(quoted)).text();
      if (leg.group(5) == null && !isIdentifier(key)) {
        throw invalid(leg.end());
      }
      return new Member(key);
    } catch (JsonReader.Invalid e) {
      throw invalid(leg.end());
    }
  }

  private static Cell cell(String text, int at) throws SQLException {
    long index = Long.parseLong("0" + text.replaceAll("\\D", ""));
    if (index > LARGEST_INDEX) {
      throw invalid(at);
    }
    return new Cell(index, text.startsWith("last"));
  }

  public static boolean isIdentifier(String key) {
    return IDENTIFIER.matcher(key).matches();
  }

  private static SQLException invalid(int at) {
    return Fault.error(
        "42000",
        3143,
        "Invalid JSON path expression. The error is around character position " + at + ".");
  }

  /** Whether it can lead to more than one value. */
  public boolean isPlural() {
    return legs.stream().anyMatch(leg -> leg instanceof Wildcard || leg instanceof Cells);
  }

  /** The path without its last leg. */
  public JsonPath parent() {
    return new JsonPath(legs.subList(0, legs.size() - 1));
  }

  public @Nullable Leg last() {
    return legs.isEmpty() ? null : legs.get(legs.size() - 1);
  }

  /** The first place that {@link #find} gives, or null. */
  public @Nullable Place first(Json document, boolean wraps) {
    List<Place> found = find(document, wraps);
    return found.isEmpty() ? null : found.get(0);
  }

  /**
   * The places that the path leads to, each once.
   *
   * @param wraps whether a value that is no array counts as an array of itself
   */
  public List<Place> find(Json document, boolean wraps) {
    List<Place> places = List.of(Place.root(document));
    for (Leg leg : legs) {
      Map<List<Object>, Place> next = new LinkedHashMap<>();
      for (Place place : places) {
        follow(leg, place, wraps).forEach(found -> next.putIfAbsent(found.route(), found));
      }
      places = List.copyOf(next.values());
    }
    return places;
  }

  private static List<Place> follow(Leg leg, Place place, boolean wraps) {
    Json value = place.value();
    if (leg == Wildcard.DESCENDANTS) {
      return place.descendants();
    } else if (leg instanceof Wildcard) {
      Json.Type wanted = leg == Wildcard.ITEMS ? Json.Type.ARRAY : Json.Type.OBJECT;
      return value.type() == wanted ? place.children() : List.of();
    } else if (leg instanceof Member member) {
      Json child = value instanceof Json.Members object ? object.members().get(member.key) : null;
      return child == null ? List.of() : List.of(place.child(member.key, child));
    }
    Cells cells = leg instanceof Cell cell ? new Cells(cell, cell) : (Cells) leg;
    List<Json> items = value.asItems();
    List<Place> found = new ArrayList<>();
    long last = Math.min(cells.last.in(items.size()), items.size() - 1L);
    for (long i = Math.max(0, cells.first.in(items.size())); i <= last; i++) {
      if (value instanceof Json.Array) {
        found.add(place.child((int) i, items.get((int) i)));
      } else if (wraps) {
        found.add(place);
      }
    }
    return found;
  }
}
