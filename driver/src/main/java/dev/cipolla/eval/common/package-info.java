/** What the databases' rules share: logic, predicates, choices, LIKE and the plain aggregates. */
@NullMarked
package dev.cipolla.eval.common;

import org.jspecify.annotations.NullMarked;
