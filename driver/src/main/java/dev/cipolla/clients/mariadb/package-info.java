/** Where MariaDB's JDBC driver departs from Connector/J. */
@NullMarked
package dev.cipolla.clients.mariadb;

import org.jspecify.annotations.NullMarked;
