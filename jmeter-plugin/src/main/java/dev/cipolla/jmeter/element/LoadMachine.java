package dev.cipolla.jmeter.element;

import dev.cipolla.jmeter.method.Load;
import dev.cipolla.jmeter.method.Slice;
import dev.cipolla.jmeter.results.Results;
import dev.cipolla.jmeter.workload.AnswerCheck;
import java.io.Serializable;
import java.rmi.Remote;
import java.rmi.RemoteException;
import java.util.Map;
import java.util.Set;

/** A JMeter engine's side of one thread group, driven by the listener, locally or over RMI. */
public interface LoadMachine extends Remote {
  /** What a machine knows about the queries and the databases. */
  record Description(
      Map<String, Results.QueryText> queries,
      Map<String, String> products,
      Set<String> sharingProcessors,
      Map<String, String> urls)
      implements Serializable {}

  /** Connects and samples parameters, as one of {@code count} machines. */
  Description open(int index, int count) throws RemoteException;

  /** Compares the targets' answers to its queries, but for the given ones. */
  Map<String, AnswerCheck.Verdict> verify(Set<String> skipped) throws RemoteException;

  /** By target, the rows of the tables that its queries name. */
  Map<String, Map<String, Long>> countRows() throws RemoteException;

  /** By target, how many rows break each invariant of the workload. */
  Map<String, Map<String, Long>> checkInvariants() throws RemoteException;

  /** Starts threads and does the untimed work, so that all machines can then begin together. */
  void prepare(Load load) throws RemoteException;

  /** Applies the prepared load. */
  Slice run() throws RemoteException;

  /** Undoes what the load wrote. */
  void undoWrites() throws RemoteException;

  /** Drops every connection, and waits for the servers to answer. */
  void reset() throws RemoteException;
}
