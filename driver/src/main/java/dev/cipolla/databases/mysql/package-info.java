/**
 * MySQL, with MariaDB as a variant: its SQL, types, dialect, procedures and copying. The layers
 * below find it as services, and never name it.
 */
@NullMarked
package dev.cipolla.databases.mysql;

import org.jspecify.annotations.NullMarked;
