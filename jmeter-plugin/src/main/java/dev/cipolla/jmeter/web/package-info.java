/**
 * The web application of {@code cipolla serve}, and the client's side of measuring it or another.
 *
 * <p>A request's values must reach the database only as bound parameters, and a page only as
 * escaped text. The application runs each request on a thread of its own pool.
 */
@NullMarked
package dev.cipolla.jmeter.web;

import org.jspecify.annotations.NullMarked;
