/** What a protected database says about itself: its logical schema, policy and wrapped keys. */
@NullMarked
package dev.cipolla.catalog;

import org.jspecify.annotations.NullMarked;
