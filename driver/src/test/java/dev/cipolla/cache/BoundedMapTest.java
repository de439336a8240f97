package dev.cipolla.cache;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BoundedMapTest {
  @Test
  void startsOverWhenItHasTooManyEntries() {
    BoundedMap<String, Integer> map = new BoundedMap<>(2);
    map.put("a", 1);
    map.put("b", 2);
    map.put("b", 3);
    assertThat(map.get("a")).isOne();
    map.put("c", 4);
    assertThat(Stream.of("a", "b", "c").map(map::get)).containsExactly(null, null, 4);
  }

  @Test
  void startsOverWhenItsKeysWeighTooMuchAndKeepsNoHeavyOne() {
    BoundedMap<String, Integer> map = new BoundedMap<>(1000, 256, String::length);
    map.put("heavy", 1);
    assertThat(map.get("heavy")).isNull();
    IntStream.range(1000, 1066).forEach(i -> map.put(Integer.toString(i), i));
    assertThat(map.get("1064")).isNull();
    assertThat(map.get("1065")).isEqualTo(1065);
  }
}
