package dev.cipolla.onion;

import static java.util.Objects.requireNonNull;

import dev.cipolla.crypto.Bloom;
import dev.cipolla.crypto.DataKey;
import dev.cipolla.crypto.Feistel;
import dev.cipolla.crypto.Lazy;
import dev.cipolla.crypto.Ope;
import dev.cipolla.crypto.Paillier;
import dev.cipolla.crypto.Seal;
import dev.cipolla.crypto.Secret;
import dev.cipolla.error.Errors;
import dev.cipolla.error.Fault;
import dev.cipolla.value.Collation;
import dev.cipolla.value.Kind;
import dev.cipolla.value.PartialDate;
import dev.cipolla.value.Position;
import dev.cipolla.value.SqlType;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.SQLException;
import java.time.LocalTime;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Joins a column's codec to the schemes under its data key. */
final class Onions implements ColumnCipher {

  private final DataKey key;
  private final String column;
  private final Encoding encoding;
  private final SqlType type;
  private final @Nullable Collation collation;
  private final Codec codec;
  private final int sumScale;
  private final RandomCells rnd;
  private final Lazy<EqualityCells> det;
  private final @Nullable Intervals intervals;
  private final Lazy<Buckets> buckets;
  private final @Nullable PartialDates partials;
  private final Lazy<Ope> ope;
  private final Lazy<Trigrams> search;
  private final Map<String, Seal> seals = new ConcurrentHashMap<>();

  Onions(
      DataKey key,
      String column,
      Encoding encoding,
      SqlType type,
      @Nullable Collation collation,
      List<Cell> cells) {
    this.key = key;
    this.encoding = encoding;
    this.type = type;
    this.collation = collation;
    this.column = column;
    codec = Codec.of(encoding.type(), type, collation);

    sumScale = type.kind() == Kind.DECIMAL ? type.scale() : 0;
    Secret secret = key.secret();
    Format format = encoding.format();
    rnd =
        new RandomCells(secret, format, cells.stream().filter(Cell::bound).findAny().orElse(null));
    det = new Lazy<>(() -> new EqualityCells(secret, encoding, codec));
    Granularity granularity = Cell.granularityOf(cells);
    intervals = granularity == null ? null : new Intervals(granularity, codec);
    String width = granularity == null ? "" : "/" + granularity;
    buckets =
        new Lazy<>(
            () ->
                new Buckets(
                    requireNonNull(intervals),
                    new Feistel(format.derive(secret, "bucket" + width, Feistel.KEY))));
    partials =
        encoding.type().kind().hasDate() ? new PartialDates(encoding.type(), codec.width()) : null;
    ope =
        new Lazy<>(
            () ->
                new Ope(format.derive(secret, "ope" + width, Ope.KEY), orderBits(), format.digit));
    search =
        new Lazy<>(
            () ->
                new Trigrams(
                    new Bloom(secret.derive("search", Bloom.KEY)), requireNonNull(collation)));
  }

  @Override
  public ColumnCipher forCells(List<Cell> cells) {
    return new Onions(key, column, encoding, type, collation, cells);
  }

  private int orderBits() {
    return intervals == null ? codec.orderBits() : intervals.orderBits();
  }

  @Override
  public Buckets buckets() {
    return buckets.get();
  }

  @Override
  public byte[] encrypt(Cell cell, Object value, @Nullable RowKey row) throws SQLException {
    byte[] open = encryptOpen(cell, value, row);
    return cell.sealed() ? seal(cell).encrypt(open) : open;
  }

  private byte[] encryptOpen(Cell cell, Object value, @Nullable RowKey row) throws SQLException {
    Form form = cell.form();
    if (value instanceof PartialDate date && cell.granularity() == null) {
      return encryptPartial(form, date, row);
    }
    return switch (form) {
      case RND -> rnd.encrypt(storable(codec.encode(value)), false, row);
      case DET -> det.get().encrypt(storable(codec.equalityKey(value)), false);
      case OPE ->
          ope.get()
              .encrypt(
                  intervals != null ? intervals.orderKey(value) : storable(codec.orderKey(value)));
      case BUCKET -> buckets().cell(value);
      case HOM -> encryptAddend(NumberCodec.decimal(value));
      case SEARCH -> search.get().ofText((String) value, cell.findsWords());
    };
  }

  private byte[] encryptPartial(Form form, PartialDate date, @Nullable RowKey row)
      throws SQLException {
    byte[] encoded = storable(requireNonNull(partials).encode(date));
    if (form != Form.OPE) {
      return form == Form.RND ? rnd.encrypt(encoded, true, row) : det.get().encrypt(encoded, true);
    } else if (!partials.isOrderable(date)) {
      throw Errors.refusal(
          "to store a date with a zero month or day in "
              + column
              + ", whose 'order' in the policy has no place for it",
          "Leave out any time of day. If an earlier release made the column, take 'order' from the policy.");
    }
    return partialOrder(date);
  }

  private byte[] partialOrder(PartialDate date) {
    Object before = requireNonNull(partials).before(date);
    byte[] orderKey = before == null ? null : codec.orderKey(before);
    if (before != null && orderKey == null && codec.below(before) instanceof Position.After last) {
      orderKey = codec.orderKey(last.value());
    }
    return PartialDates.cell(
        orderKey != null
            ? ope.get().encrypt(orderKey)
            : PartialDates.zeroCell(ope.get().encrypt(new byte[codec.width()])),
        date);
  }

  private @Nullable PartialDate decryptPartial(Form form, byte[] stored) {
    if (partials == null) {
      return null;
    }
    byte[] bytes = authentic(form, stored, true);
    return bytes == null ? null : partials.decode(bytes);
  }

  private byte[] storable(byte @Nullable [] encoded) throws SQLException {
    if (encoded == null) {
      throw Fault.OUT_OF_RANGE.error("Out of range value for column '" + column + "'");
    }
    return encoded;
  }

  @Override
  public Object decrypt(Form form, byte[] stored) throws SQLException {
    byte[] bytes = authentic(form, stored, false);
    Object value = bytes != null ? codec.decode(bytes) : decryptPartial(form, stored);
    if (value == null) {
      throw Errors.tampered("A value of " + column);
    }
    return value;
  }

  private byte @Nullable [] authentic(Form form, byte[] stored, boolean isPartialDate) {
    byte[] bytes =
        form == Form.RND
            ? rnd.decrypt(stored, isPartialDate)
            : det.get().decrypt(stored, isPartialDate);
    // A bare tag of the empty text authenticates too, but no encoded value is empty.
    return bytes == null || bytes.length == 0 ? null : bytes;
  }

  @Override
  public boolean holds(Cell cell, byte[] stored, Object value) throws SQLException {
    byte[] open = cell.sealed() ? seal(cell).decrypt(stored) : stored;
    if (open == null) {
      return false;
    }
    return switch (cell.form()) {
      case RND ->
          value instanceof PartialDate
              ? value.equals(decryptPartial(Form.RND, open))
              : Arrays.equals(authentic(Form.RND, open, false), storable(codec.encode(value)));
      case HOM -> units(NumberCodec.decimal(value)).equals(paillier().decrypt(open));
      case DET, OPE, SEARCH, BUCKET -> Arrays.equals(open, encryptOpen(cell, value, null));
    };
  }

  @Override
  public byte @Nullable [] token(Form form, Position position) {
    if (position instanceof Position.Unknown) {
      return null;
    }
    if (form != Form.DET && intervals != null) {
      Object value = Buckets.valueAt(position);
      if (value == null) {
        return belowAll();
      }
      return form == Form.BUCKET
          ? buckets().cell(value)
          : ope.get().encrypt(intervals.orderKey(value));
    }
    if (position instanceof Position.At at && at.value() instanceof PartialDate date) {
      byte[] encoded = requireNonNull(partials).encode(date);
      return form == Form.OPE
          ? partialOrder(date)
          : encoded == null ? belowAll() : det.get().encrypt(encoded, true);
    }
    if (position instanceof Position.At at) {
      if (form == Form.OPE) {
        return orderToken(at.value(), false);
      }
      byte[] equalityKey = codec.equalityKey(at.value());
      return equalityKey == null ? belowAll() : det.get().encrypt(equalityKey, false);
    }
    return form == Form.OPE && position instanceof Position.After after
        ? orderToken(after.value(), true)
        : belowAll();
  }

  private byte @Nullable [] orderToken(Object value, boolean after) {
    byte[] orderKey = codec.orderKey(value);
    if (orderKey == null) {
      Position below = codec.below(value);
      // Only the zero date lies before the first of the other dates.
      return partials != null && below instanceof Position.BeforeAll
          ? partialOrder(PartialDate.ZERO.at(LocalTime.NOON))
          : token(Form.OPE, below);
    }
    byte[] cell = ope.get().encrypt(orderKey);
    if (!after) {
      return cell;
    }
    byte[] longer = Arrays.copyOf(cell, cell.length + 1);
    longer[cell.length] = PartialDates.AFTER;
    return longer;
  }

  /** Shorter than every cell, and sorts before each. */
  private static byte[] belowAll() {
    return new byte[1];
  }

  @Override
  public byte[] startToken(byte[] start, boolean last) {
    byte[] orderKey = Arrays.copyOf(start, codec.orderBits() / Byte.SIZE);
    Arrays.fill(
        orderKey,
        Math.min(start.length, orderKey.length),
        orderKey.length,
        (byte) (last ? 0xFF : 0));
    return ope.get().encrypt(orderKey);
  }

  @Override
  public boolean orderIsExact() {
    return codec.width() >= 0 && intervals == null;
  }

  @Override
  public int orderWidth() {
    return encoding.format().digit.width(orderBits());
  }

  @Override
  public byte[] searchMask(String pattern, int escapeCodePoint) {
    return search.get().ofPattern(pattern, escapeCodePoint);
  }

  @Override
  public byte[] wordMask(Cell cell, List<String> words) {
    return search.get().ofWords(words, cell.findsWords());
  }

  @Override
  public byte[] sumModulus() {
    return paillier().modulus();
  }

  @Override
  public byte[] encryptAddend(BigDecimal addend) {
    return paillier().encrypt(units(addend));
  }

  @Override
  public BigDecimal decryptSum(byte[] product) throws SQLException {
    BigInteger sum = paillier().decrypt(product);
    if (sum == null) {
      throw Errors.tampered("A sum of " + column);
    }
    return new BigDecimal(sum, sumScale);
  }

  private BigInteger units(BigDecimal number) {
    return number.setScale(sumScale).unscaledValue();
  }

  private Paillier paillier() {
    return requireNonNull(key.paillier(), "The column's key was made without sums");
  }

  @Override
  public byte[] sealKey(Cell cell) {
    return key.secret().derive("seal/" + cell.name(), Seal.KEY).reveal();
  }

  private Seal seal(Cell cell) {
    Seal seal = seals.get(cell.name());
    return seal != null
        ? seal
        : seals.computeIfAbsent(cell.name(), name -> new Seal(new Secret(sealKey(cell))));
  }
}
