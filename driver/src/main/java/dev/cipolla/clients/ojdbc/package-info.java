/** What Oracle's JDBC driver does its own way. */
@NullMarked
package dev.cipolla.clients.ojdbc;

import org.jspecify.annotations.NullMarked;
