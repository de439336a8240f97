package dev.cipolla.differential;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;

/** The ways in which MySQL's two protocols can carry a value. */
final class Spellings {
  private Spellings() {}

  /** The markers that the bytes hold as text, as hexadecimal, or as a binary parameter. */
  static List<String> found(List<String> markers, String sent) {
    String folded = sent.toLowerCase(Locale.ROOT);
    return markers.stream()
        .filter(
            marker -> {
              byte[] text = marker.getBytes(StandardCharsets.UTF_8);
              return folded.contains(latin1(text).toLowerCase(Locale.ROOT))
                  || folded.contains(HexFormat.of().formatHex(text))
                  || binary(marker).stream().anyMatch(sent::contains);
            })
        .toList();
  }

  private static List<String> binary(String marker) {
    List<ByteBuffer> forms = new ArrayList<>();
    if (marker.matches("-?\\d+(\\.\\d+)?")) {
      BigDecimal number = new BigDecimal(marker);
      forms.add(buffer().putDouble(number.doubleValue()));
      forms.add(buffer().putFloat(number.floatValue()));
      // A BIGINT starts with the same four bytes. Small numbers look like the protocol's own.
      int bits = number.scale() == 0 ? number.toBigInteger().bitLength() : 0;
      if (bits > 31) {
        forms.add(buffer().putLong(number.longValue()));
      } else if (bits > 16) {
        forms.add(buffer().putInt(number.intValue()));
      }
    } else if (marker.matches("\\d{4}-\\d\\d-\\d\\d.*")) {
      LocalDate day = LocalDate.parse(marker.substring(0, 10));
      // The length of a DATE, a DATETIME, and one with a fraction.
      for (int length : new int[] {4, 7, 11}) {
        forms.add(
            buffer()
                .put((byte) length)
                .putShort((short) day.getYear())
                .put((byte) day.getMonthValue())
                .put((byte) day.getDayOfMonth()));
      }
    } else if (marker.matches("\\d\\d:\\d\\d:\\d\\d")) {
      LocalTime time = LocalTime.parse(marker);
      forms.add(
          buffer()
              .putInt(0)
              .put((byte) time.getHour())
              .put((byte) time.getMinute())
              .put((byte) time.getSecond()));
    }
    return forms.stream()
        .map(form -> latin1(Arrays.copyOf(form.array(), form.position())))
        .toList();
  }

  private static ByteBuffer buffer() {
    return ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN);
  }

  private static String latin1(byte[] bytes) {
    return new String(bytes, StandardCharsets.ISO_8859_1);
  }
}
