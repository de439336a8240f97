/**
 * PostgreSQL: its dialect, definitions and copying. The layers below find it as services, and never
 * name it.
 *
 * <p>It works on the caller's thread and connection, and never sends a protected value.
 */
@NullMarked
package dev.cipolla.databases.postgresql;

import org.jspecify.annotations.NullMarked;
