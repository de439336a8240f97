/** Column encryption beside the database's own transparent data encryption. */
@NullMarked
package dev.cipolla.jmeter.study.tde;

import org.jspecify.annotations.NullMarked;
