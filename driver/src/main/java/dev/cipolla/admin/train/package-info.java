/**
 * Proposes the policy that reveals least while a workload's filters stay on the server.
 *
 * <p>It only reads the database: it never runs a statement that it is given, and never prints a
 * sampled value. One thread uses it, that of the command.
 */
@NullMarked
package dev.cipolla.admin.train;

import org.jspecify.annotations.NullMarked;
