/** Says beforehand what the driver would do with a plain database's objects and statements. */
@NullMarked
package dev.cipolla.admin.check;

import org.jspecify.annotations.NullMarked;
