/** Reads PL/SQL, MERGE and RETURNING into the steps that the interpreter runs. */
@NullMarked
package dev.cipolla.databases.oracle.plsql;

import org.jspecify.annotations.NullMarked;
