/**
 * Jobs on whole databases: copying into and out of encryption, adopting, auditing, and grants.
 *
 * <p>A job must never report success for a result that lacks something of its source, and never
 * prints a protected value. It runs on the command's thread, and hands chunks of rows to {@code
 * Workers}.
 */
@NullMarked
package dev.cipolla.admin;

import org.jspecify.annotations.NullMarked;
