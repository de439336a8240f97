/**
 * JSON documents and paths as MySQL and MariaDB read, order, change and print them. Everything here
 * is immutable, knows nothing of SQL types, and puts no part of a document into a message. Any
 * thread may use it.
 */
@NullMarked
package dev.cipolla.databases.mysql.json;

import org.jspecify.annotations.NullMarked;
