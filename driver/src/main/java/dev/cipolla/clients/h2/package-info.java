/** What H2's JDBC driver does its own way. A driver that no folder knows is treated alike. */
@NullMarked
package dev.cipolla.clients.h2;

import org.jspecify.annotations.NullMarked;
