/**
 * MySQL, with MariaDB as a variant: its SQL, types, dialect, procedures and copying. The layers
 * below find it as services, and never name it.
 *
 * <p>It works on the caller's thread and connection, and never sends a protected value.
 */
@NullMarked
package dev.cipolla.databases.mysql;

import org.jspecify.annotations.NullMarked;
