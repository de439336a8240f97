package dev.cipolla.onion;

import static java.util.Objects.requireNonNull;

import dev.cipolla.crypto.Bloom;
import dev.cipolla.crypto.DataKey;
import dev.cipolla.crypto.Lazy;
import dev.cipolla.crypto.Ope;
import dev.cipolla.crypto.Paillier;
import dev.cipolla.crypto.Seal;
import dev.cipolla.crypto.Secret;
import dev.cipolla.crypto.Siv;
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
  private static final byte[][] NO_HEADERS = {};

  private final DataKey key;
  private final String column;
  private final Codec codec;
  private final boolean detHoldsValue;
  private final int sumScale;
  private final Lazy<Siv> rnd;
  private final Lazy<Siv> det;
  private final Lazy<Siv> partialRnd;
  private final Lazy<Siv> partialDet;
  private final @Nullable PartialDates partials;
  private final Lazy<Ope> ope;
  private final Lazy<Trigrams> search;
  private final Map<String, Seal> seals = new ConcurrentHashMap<>();

  Onions(
      DataKey key, String column, Encoding encoding, SqlType type, @Nullable Collation collation) {
    this.key = key;
    this.column = column;
    codec = Codec.of(encoding.type(), type, collation);
    detHoldsValue = encoding.detHoldsValue();
    sumScale = type.kind() == Kind.DECIMAL ? type.scale() : 0;
    Secret secret = key.secret();
    rnd = new Lazy<>(() -> new Siv(secret.derive("rnd", Siv.KEY)));
    det = new Lazy<>(() -> new Siv(secret.derive("det", Siv.KEY)));
    partialRnd = new Lazy<>(() -> new Siv(secret.derive("rnd/partial", Siv.KEY)));
    partialDet = new Lazy<>(() -> new Siv(secret.derive("det/partial", Siv.KEY)));
    partials =
        encoding.type().kind().hasDate() ? new PartialDates(encoding.type(), codec.width()) : null;
    ope = new Lazy<>(() -> new Ope(secret.derive("ope", Ope.KEY), codec.orderBits()));
    search =
        new Lazy<>(
            () ->
                new Trigrams(
                    new Bloom(secret.derive("search", Bloom.KEY)), requireNonNull(collation)));
  }

  @Override
  public byte[] encrypt(Cell cell, Object value) throws SQLException {
    byte[] open = encryptOpen(cell, value);
    return cell.sealed() ? seal(cell).encrypt(open) : open;
  }

  private byte[] encryptOpen(Cell cell, Object value) throws SQLException {
    Form form = cell.form();
    if (value instanceof PartialDate date) {
      return encryptPartial(form, date);
    }
    return switch (form) {
      case RND -> rnd.get().encryptRandomised(storable(codec.encode(value)));
      case DET -> deterministic(storable(codec.equalityKey(value)));
      case OPE -> ope.get().encrypt(storable(codec.orderKey(value)));
      case HOM -> encryptAddend(NumberCodec.decimal(value));
      case SEARCH -> search.get().ofText((String) value, cell.findsWords());
    };
  }

  private byte[] encryptPartial(Form form, PartialDate date) throws SQLException {
    byte[] encoded = storable(requireNonNull(partials).encode(date));
    if (form != Form.OPE) {
      return form == Form.RND
          ? partialRnd.get().encryptRandomised(encoded)
          : partialDet.get().encrypt(encoded, NO_HEADERS);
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
    byte[] bytes =
        form == Form.RND
            ? partialRnd.get().decryptRandomised(stored)
            : partialDet.get().decrypt(stored, NO_HEADERS);
    return bytes == null || bytes.length == 0 ? null : partials.decode(bytes);
  }

  private byte[] deterministic(byte[] equalityKey) {
    return detHoldsValue ? det.get().encrypt(equalityKey, NO_HEADERS) : det.get().tag(equalityKey);
  }

  private byte[] storable(byte @Nullable [] encoded) throws SQLException {
    if (encoded == null) {
      throw Fault.OUT_OF_RANGE.error("Out of range value for column '" + column + "'");
    }
    return encoded;
  }

  @Override
  public Object decrypt(Form form, byte[] stored) throws SQLException {
    byte[] bytes = authentic(form, stored);
    Object value = bytes != null ? codec.decode(bytes) : decryptPartial(form, stored);
    if (value == null) {
      throw Errors.tampered("A value of " + column);
    }
    return value;
  }

  private byte @Nullable [] authentic(Form form, byte[] stored) {
    byte[] bytes =
        form == Form.RND
            ? rnd.get().decryptRandomised(stored)
            : det.get().decrypt(stored, NO_HEADERS);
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
              : Arrays.equals(authentic(Form.RND, open), storable(codec.encode(value)));
      case HOM -> units(NumberCodec.decimal(value)).equals(paillier().decrypt(open));
      case DET, OPE, SEARCH -> Arrays.equals(open, encryptOpen(cell, value));
    };
  }

  @Override
  public byte @Nullable [] token(Form form, Position position) {
    if (position instanceof Position.Unknown) {
      return null;
    }
    if (position instanceof Position.At at && at.value() instanceof PartialDate date) {
      byte[] encoded = requireNonNull(partials).encode(date);
      return form == Form.OPE
          ? partialOrder(date)
          : encoded == null ? belowAll() : partialDet.get().encrypt(encoded, NO_HEADERS);
    }
    if (position instanceof Position.At at) {
      if (form == Form.OPE) {
        return orderToken(at.value(), false);
      }
      byte[] equalityKey = codec.equalityKey(at.value());
      return equalityKey == null ? belowAll() : deterministic(equalityKey);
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
    return codec.width() >= 0;
  }

  @Override
  public int orderWidth() {
    return Ope.width(codec.orderBits());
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
