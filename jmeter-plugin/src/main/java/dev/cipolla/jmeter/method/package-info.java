/**
 * The evaluation method: when a run is steady, at how many threads throughput stops rising (the
 * knee), which arrival rate is stable, and what a mix of queries should reach.
 *
 * <p>It must never use JMeter or JDBC, so that tests can run it on a simulated server. One thread
 * runs an experiment. Other threads share only a {@code Schedule}, and read the {@code Findings}.
 */
@NullMarked
package dev.cipolla.jmeter.method;

import org.jspecify.annotations.NullMarked;
