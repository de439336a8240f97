package dev.cipolla.studies.layouts;

import java.util.List;

/**
 * A row of Table III in the CryptDB micro-benchmark paper.
 *
 * @param time the least and the greatest relative time of an operation
 */
record Published(double storage, String time, double readWrite) {
  private static final Published PLAIN = new Published(1, "1.00", 0.26);
  private static final Published PROXY_ONLY = new Published(1, "5.18–14.42", 0.43);

  /** By suite, then in the order of the encrypted layouts. */
  private static final List<Published> ENCRYPTED =
      List.of(
          new Published(1.49, "8.19–13.06", 0.22), new Published(1.49, "8.40–13.05", 0.23),
          new Published(1.49, "8.49–14.80", 0.23), new Published(1.49, "5.44–14.82", 0.19),
          new Published(40.43, "11.12–17.27", 0.18), new Published(40.43, "11.15–17.63", 0.19),
          new Published(40.43, "10.84–18.95", 0.19), new Published(40.43, "9.07–19.07", 0.21),
          new Published(70, "10.34–18.26", 0.28), new Published(70, "10.41–16.13", 0.28),
          new Published(70, "12.40–19.00", 0.29), new Published(70, "9.05–17.57", 0.33),
          new Published(1.5, "8.12–12.12", 0.35), new Published(1.5, "8.19–12.35", 0.36),
          new Published(1.5, "8.31–14.04", 0.36), new Published(1.5, "5.53–14.35", 0.46));

  static Published of(Layout layout) {
    return switch (layout.kind()) {
      case PLAIN -> PLAIN;
      case DRIVER_ONLY -> PROXY_ONLY;
      default ->
          ENCRYPTED.get(Layout.all().stream().filter(Layout::isEncrypted).toList().indexOf(layout));
    };
  }
}
