/**
 * Where MariaDB's JDBC driver departs from Connector/J.
 *
 * <p>It must never put a value into a message. It runs on the thread that uses the connection.
 */
@NullMarked
package dev.cipolla.clients.mariadb;

import org.jspecify.annotations.NullMarked;
