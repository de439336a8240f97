/**
 * Says beforehand what the driver would do with a plain database's objects and statements. It never
 * runs one of them, and never shows a value. One thread uses it.
 */
@NullMarked
package dev.cipolla.admin.check;

import org.jspecify.annotations.NullMarked;
