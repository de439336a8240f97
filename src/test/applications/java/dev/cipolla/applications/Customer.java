package dev.cipolla.applications;

import jakarta.persistence.CascadeType;
import jakarta.persistence.Column;
import jakarta.persistence.Entity;
import jakarta.persistence.EnumType;
import jakarta.persistence.Enumerated;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Lob;
import jakarta.persistence.OneToMany;
import jakarta.persistence.OrderBy;
import jakarta.persistence.Table;
import jakarta.persistence.Version;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.UUID;

@Entity
@Table(name = "customer")
class Customer {
  enum Tier {
    BASIC,
    GOLD
  }

  @Id
  @GeneratedValue(strategy = GenerationType.IDENTITY)
  Long id;

  @Version int version;

  @Column(length = 40, nullable = false)
  String name;

  @Column(unique = true)
  String email;

  LocalDate born;

  @Enumerated(EnumType.STRING)
  Tier tier = Tier.BASIC;

  boolean active = true;

  @Lob
  @Column(length = Integer.MAX_VALUE)
  String notes;

  @Lob
  @Column(length = Integer.MAX_VALUE)
  byte[] photo;

  UUID token;
  Instant seen;

  @OneToMany(mappedBy = "customer", cascade = CascadeType.ALL, orphanRemoval = true)
  @OrderBy("amount desc")
  List<Purchase> purchases = new ArrayList<>();

  static Customer of(String name, int year, String... amounts) {
    Customer customer = new Customer();
    customer.name = name + " Marker";
    customer.email = name.toLowerCase(Locale.ROOT) + "@marker.example";
    customer.born = LocalDate.of(year, 1, 31);
    customer.notes = "Prefers a marker. ".repeat(year % 3);
    customer.photo = new byte[] {1, 2, (byte) year};
    customer.token = new UUID(year, 7);
    customer.seen = Instant.ofEpochSecond(year * 1_000_000L, 123_456_000);
    for (String amount : amounts) {
      Purchase purchase = new Purchase();
      purchase.customer = customer;
      purchase.item = "Marker for " + amount;
      purchase.amount = new BigDecimal(amount);
      customer.purchases.add(purchase);
    }
    return customer;
  }

  @Override
  public String toString() {
    return Arrays.asList(
            id,
            version,
            name,
            email,
            born,
            tier,
            active,
            notes,
            Arrays.toString(photo),
            token,
            seen)
        .toString();
  }
}
