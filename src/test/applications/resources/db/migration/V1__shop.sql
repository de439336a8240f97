CREATE TABLE customer (
  id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  version INT NOT NULL DEFAULT 0,
  name VARCHAR(40) NOT NULL,
  email VARCHAR(255) UNIQUE,
  born DATE,
  tier ENUM('BASIC', 'GOLD') DEFAULT 'BASIC',
  active BIT NOT NULL DEFAULT 1
) ENGINE = InnoDB;

CREATE TABLE purchase (
  id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY,
  customer_id BIGINT NOT NULL,
  item VARCHAR(255),
  amount DECIMAL(10, 2) CHECK (amount > 0),
  CONSTRAINT purchase_customer FOREIGN KEY (customer_id) REFERENCES customer (id)
);

INSERT INTO customer (name, email, born) VALUES ('Zoë Marker', 'zoe@marker.example', '1990-05-17');
INSERT INTO purchase (customer_id, item, amount) VALUES (LAST_INSERT_ID(), 'Marker pen', 2.50);
