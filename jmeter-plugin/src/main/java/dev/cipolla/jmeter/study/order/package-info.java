/** What order-preserving encryption costs in three applications. */
@NullMarked
package dev.cipolla.jmeter.study.order;

import org.jspecify.annotations.NullMarked;
