package dev.cipolla.databases.mysql.json;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A value and where it stands in its document.
 *
 * @param route the keys and indexes that lead to it
 */
public record Place(Json value, @Nullable Place parent, List<Object> route) {
  public static Place root(Json document) {
    return new Place(document, null, List.of());
  }

  Place child(Object step, Json child) {
    List<Object> longer = new ArrayList<>(route);
    longer.add(step);
    return new Place(child, this, longer);
  }

  /** The items of an array, or the values of an object. */
  List<Place> children() {
    List<Place> children = new ArrayList<>();
    if (value instanceof Json.Members object) {
      object.members().forEach((key, member) -> children.add(child(key, member)));
    } else {
      value.children().forEach(item -> children.add(child(children.size(), item)));
    }
    return children;
  }

  /** This place and all below it, each before its children. */
  public List<Place> descendants() {
    List<Place> all = new ArrayList<>(List.of(this));
    children().forEach(child -> all.addAll(child.descendants()));
    return all;
  }

  /** The document with another value in this place. */
  public Json replace(Json other) {
    return parent == null ? other : parent.replace(parentWith(parent.value, other));
  }

  /** The document without this value, unless that is the document itself. */
  public Json remove() {
    return parent == null ? value : parent.replace(parentWith(parent.value, null));
  }

  private Json parentWith(Json container, @Nullable Json other) {
    Object step = route.get(route.size() - 1);
    if (container instanceof Json.Members object) {
      Map<String, Json> members = object.copy();
      members.compute((String) step, (key, old) -> other);
      return new Json.Members(members);
    }
    List<Json> items = new ArrayList<>(container.asItems());
    if (other == null) {
      items.remove((int) step);
    } else {
      items.set((int) step, other);
    }
    return new Json.Array(items);
  }

  /** The path that leads here. */
  public String path() {
    StringBuilder path = new StringBuilder("$");
    for (Object step : route) {
      if (step instanceof String key) {
        path.append('.').append(JsonPath.isIdentifier(key) ? key : JsonWriter.quote(key));
      } else {
        path.append('[').append(step).append(']');
      }
    }
    return path.toString();
  }
}
