package dev.cipolla.onion;

import dev.cipolla.value.Collation;
import dev.cipolla.value.Position;
import dev.cipolla.value.SqlType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * ENUM members by their index, from 1. Index 0 is the empty text that MySQL stores for a bad value.
 * A constant may be an index too.
 */
final class EnumCodec implements Codec {
  private final List<String> members;
  private final Map<String, Integer> indexes = new HashMap<>();
  private final @Nullable Collation collation;
  private final Range range;

  EnumCodec(SqlType type, @Nullable Collation collation) {
    members = type.members();
    this.collation = collation;
    range = new Range(0, members.size());
    for (int i = members.size(); i > 0; i--) {
      indexes.put(member(i), i);
    }
  }

  @Override
  public int width() {
    return range.width();
  }

  @Override
  public int orderBits() {
    return range.bits();
  }

  @Override
  public byte @Nullable [] encode(Object value) {
    return range.encode(value instanceof Long index ? index : indexOf((String) value));
  }

  @Override
  public Object decode(byte[] bytes) {
    return member((int) range.decodeSmall(bytes));
  }

  @Override
  public Position below(Object constant) {
    return constant instanceof Long index && index > 0
        ? new Position.After((long) members.size())
        : new Position.BeforeAll();
  }

  private long indexOf(String text) {
    Integer exact = indexes.get(text);
    if (exact != null) {
      return exact;
    }
    for (int i = 1; i <= members.size(); i++) {
      if (same(member(i), text)) {
        return i;
      }
    }
    return same("", text) ? 0 : -1;
  }

  private boolean same(String left, String right) {
    return collation == null ? left.equals(right) : collation.compare(left, right) == 0;
  }

  private String member(int index) {
    return index == 0 ? "" : members.get(index - 1);
  }
}
