package dev.cipolla.databases.mysql.json;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Changes documents. Each method gives a new one, and takes a path that is not plural. */
public final class JsonEdits {
  private JsonEdits() {}

  public static Json set(Json document, JsonPath path, Json value) {
    Place place = path.first(document, true);
    return place != null ? place.replace(value) : add(document, path, value);
  }

  public static Json insert(Json document, JsonPath path, Json value) {
    return path.first(document, true) != null ? document : add(document, path, value);
  }

  public static Json replace(Json document, JsonPath path, Json value) {
    Place place = path.first(document, true);
    return place != null ? place.replace(value) : document;
  }

  private static Json add(Json document, JsonPath path, Json value) {
    Place parent = path.parent().first(document, true);
    if (parent == null) {
      return document;
    } else if (path.last() instanceof JsonPath.Cell cell) {
      return parent.replace(inserted(parent.value().asItems(), cell, value));
    } else if (path.last() instanceof JsonPath.Member member
        && parent.value() instanceof Json.Members object) {
      Map<String, Json> members = object.copy();
      members.put(member.key(), value);
      return parent.replace(new Json.Members(members));
    }
    return document;
  }

  private static Json inserted(List<Json> items, JsonPath.Cell cell, Json value) {
    List<Json> longer = new ArrayList<>(items);
    longer.add((int) Math.max(0, Math.min(cell.in(items.size()), items.size())), value);
    return new Json.Array(longer);
  }

  public static Json append(Json document, JsonPath path, Json value) {
    Place place = path.first(document, true);
    return place == null
        ? document
        : place.replace(concatenate(place.value().asItems(), List.of(value)));
  }

  /** Takes a path that ends in a cell. */
  public static Json insertItem(Json document, JsonPath path, Json value) {
    Place parent = path.parent().first(document, false);
    return parent != null
            && parent.value() instanceof Json.Array array
            && path.last() instanceof JsonPath.Cell cell
        ? parent.replace(inserted(array.items(), cell, value))
        : document;
  }

  public static Json remove(Json document, JsonPath path) {
    Place place = path.first(document, true);
    return place == null ? document : place.remove();
  }

  /** JSON_MERGE_PRESERVE. */
  public static Json merge(Json left, Json right) {
    if (left instanceof Json.Members a && right instanceof Json.Members b) {
      Map<String, Json> members = a.copy();
      b.members().forEach((key, value) -> members.merge(key, value, JsonEdits::merge));
      return new Json.Members(members);
    }
    return concatenate(left.asItems(), right.asItems());
  }

  /** JSON_MERGE_PATCH, as RFC 7396 has it. */
  public static Json patch(Json target, Json patch) {
    if (!(patch instanceof Json.Members changes)) {
      return patch;
    }
    Map<String, Json> members = (target instanceof Json.Members object ? object : changes).copy();
    if (!(target instanceof Json.Members)) {
      members.clear();
    }
    changes
        .members()
        .forEach(
            (key, change) ->
                members.compute(
                    key,
                    (same, old) ->
                        change.type() == Json.Type.NULL
                            ? null
                            : patch(old == null ? Json.NULL : old, change)));
    return new Json.Members(members);
  }

  private static Json concatenate(List<Json> first, List<Json> second) {
    return new Json.Array(Stream.concat(first.stream(), second.stream()).toList());
  }
}
