package dev.cipolla.jdbc;

import java.sql.Array;
import java.sql.Blob;
import java.sql.Clob;
import java.sql.Connection;
import java.sql.NClob;
import java.sql.SQLClientInfoException;
import java.sql.SQLException;
import java.sql.SQLXML;
import java.sql.Savepoint;
import java.sql.ShardingKey;
import java.sql.Struct;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Executor;

/** The calls that go straight to the wrapped connection. */
abstract class ForwardingConnection extends Wrapping implements Connection {
  final Connection raw;

  ForwardingConnection(Connection raw) {
    this.raw = raw;
  }

  @Override
  final Connection wrapped() {
    return raw;
  }

  @Override
  public void abort(Executor executor) throws SQLException {
    raw.abort(executor);
  }

  @Override
  public void beginRequest() throws SQLException {
    raw.beginRequest();
  }

  @Override
  public void commit() throws SQLException {
    raw.commit();
  }

  @Override
  public Array createArrayOf(String type, Object[] elements) throws SQLException {
    return raw.createArrayOf(type, elements);
  }

  @Override
  public Blob createBlob() throws SQLException {
    return raw.createBlob();
  }

  @Override
  public Clob createClob() throws SQLException {
    return raw.createClob();
  }

  @Override
  public NClob createNClob() throws SQLException {
    return raw.createNClob();
  }

  @Override
  public SQLXML createSQLXML() throws SQLException {
    return raw.createSQLXML();
  }

  @Override
  public Struct createStruct(String type, Object[] attributes) throws SQLException {
    return raw.createStruct(type, attributes);
  }

  @Override
  public void endRequest() throws SQLException {
    raw.endRequest();
  }

  @Override
  public boolean getAutoCommit() throws SQLException {
    return raw.getAutoCommit();
  }

  @Override
  public String getCatalog() throws SQLException {
    return raw.getCatalog();
  }

  @Override
  public Properties getClientInfo() throws SQLException {
    return raw.getClientInfo();
  }

  @Override
  public String getClientInfo(String name) throws SQLException {
    return raw.getClientInfo(name);
  }

  @Override
  public int getHoldability() throws SQLException {
    return raw.getHoldability();
  }

  @Override
  public int getNetworkTimeout() throws SQLException {
    return raw.getNetworkTimeout();
  }

  @Override
  public String getSchema() throws SQLException {
    return raw.getSchema();
  }

  @Override
  public int getTransactionIsolation() throws SQLException {
    return raw.getTransactionIsolation();
  }

  @Override
  public Map<String, Class<?>> getTypeMap() throws SQLException {
    return raw.getTypeMap();
  }

  @Override
  public boolean isClosed() throws SQLException {
    return raw.isClosed();
  }

  @Override
  public boolean isReadOnly() throws SQLException {
    return raw.isReadOnly();
  }

  @Override
  public boolean isValid(int seconds) throws SQLException {
    return raw.isValid(seconds);
  }

  @Override
  public String nativeSQL(String sql) throws SQLException {
    return raw.nativeSQL(sql);
  }

  @Override
  public void releaseSavepoint(Savepoint savepoint) throws SQLException {
    raw.releaseSavepoint(savepoint);
  }

  @Override
  public void rollback() throws SQLException {
    raw.rollback();
  }

  @Override
  public void rollback(Savepoint savepoint) throws SQLException {
    raw.rollback(savepoint);
  }

  @Override
  public void setAutoCommit(boolean autoCommit) throws SQLException {
    raw.setAutoCommit(autoCommit);
  }

  @Override
  public void setClientInfo(Properties properties) throws SQLClientInfoException {
    raw.setClientInfo(properties);
  }

  @Override
  public void setClientInfo(String name, String value) throws SQLClientInfoException {
    raw.setClientInfo(name, value);
  }

  @Override
  public void setHoldability(int holdability) throws SQLException {
    raw.setHoldability(holdability);
  }

  @Override
  public void setNetworkTimeout(Executor executor, int milliseconds) throws SQLException {
    raw.setNetworkTimeout(executor, milliseconds);
  }

  @Override
  public void setReadOnly(boolean readOnly) throws SQLException {
    raw.setReadOnly(readOnly);
  }

  @Override
  public Savepoint setSavepoint() throws SQLException {
    return raw.setSavepoint();
  }

  @Override
  public Savepoint setSavepoint(String name) throws SQLException {
    return raw.setSavepoint(name);
  }

  @Override
  public void setShardingKey(ShardingKey key) throws SQLException {
    raw.setShardingKey(key);
  }

  @Override
  public void setShardingKey(ShardingKey key, ShardingKey superKey) throws SQLException {
    raw.setShardingKey(key, superKey);
  }

  @Override
  public boolean setShardingKeyIfValid(ShardingKey key, int seconds) throws SQLException {
    return raw.setShardingKeyIfValid(key, seconds);
  }

  @Override
  public boolean setShardingKeyIfValid(ShardingKey key, ShardingKey superKey, int seconds)
      throws SQLException {
    return raw.setShardingKeyIfValid(key, superKey, seconds);
  }

  @Override
  public void setTypeMap(Map<String, Class<?>> map) throws SQLException {
    raw.setTypeMap(map);
  }
}
