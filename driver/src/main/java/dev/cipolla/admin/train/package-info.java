/** Proposes the policy that reveals least while a workload's filters stay on the server. */
@NullMarked
package dev.cipolla.admin.train;

import org.jspecify.annotations.NullMarked;
