databaseChangeLog:
  - preConditions:
      - dbms: {type: mysql}
  - changeSet:
      id: tables
      author: shop
      preConditions:
        - not:
            - tableExists: {tableName: customer}
      changes:
        - createTable:
            tableName: customer
            remarks: Who buys
            columns:
              - column: {name: id, type: bigint, autoIncrement: true, constraints: {primaryKey: true}}
              - column: {name: name, type: varchar(40), constraints: {nullable: false}}
              - column: {name: email, type: varchar(255), constraints: {unique: true}}
              - column: {name: born, type: date}
              - column: {name: active, type: boolean, defaultValueBoolean: true}
        - createTable:
            tableName: purchase
            columns:
              - column: {name: id, type: bigint, autoIncrement: true, constraints: {primaryKey: true}}
              - column: {name: customer_id, type: bigint}
              - column: {name: item, type: varchar(99)}
              - column: {name: amount, type: 'decimal(10,2)', defaultValueNumeric: 1.5}
        - addForeignKeyConstraint:
            constraintName: purchase_customer
            baseTableName: purchase
            baseColumnNames: customer_id
            referencedTableName: customer
            referencedColumnNames: id
        - createIndex:
            indexName: customer_born
            tableName: customer
            columns:
              - column: {name: born}
  - changeSet:
      id: rows
      author: shop
      preConditions:
        - columnExists: {tableName: customer, columnName: email}
        - indexExists: {indexName: customer_born, tableName: customer}
        - foreignKeyConstraintExists: {foreignKeyName: purchase_customer, foreignKeyTableName: purchase}
        - primaryKeyExists: {tableName: customer}
        - tableIsEmpty: {tableName: customer}
      changes:
        - loadUpdateData: {tableName: customer, file: customers.csv, primaryKey: id}
        - insert:
            tableName: purchase
            columns:
              - column: {name: customer_id, valueNumeric: 1}
              - column: {name: item, value: Marker pen}
  - changeSet:
      id: skipped
      author: shop
      preConditions:
        - onFail: MARK_RAN
        - sqlCheck: {expectedResult: 0, sql: "SELECT COUNT(*) FROM customer WHERE born < '1980-01-01'"}
      changes:
        - dropTable: {tableName: purchase}
  - changeSet:
      id: reshape
      author: shop
      changes:
        - addColumn:
            tableName: customer
            columns:
              - column: {name: notes, type: clob, value: Marker note}
        - modifyDataType: {tableName: purchase, columnName: item, newDataType: varchar(255)}
        - addNotNullConstraint:
            {tableName: customer, columnName: born, columnDataType: date, defaultNullValue: '2000-01-01'}
        - createView:
            viewName: spending
            selectQuery: SELECT c.name, SUM(p.amount) AS total FROM customer c JOIN purchase p ON p.customer_id = c.id GROUP BY c.name
  - changeSet:
      id: undone
      author: shop
      preConditions:
        - viewExists: {viewName: spending}
      changes:
        - addColumn:
            tableName: customer
            columns:
              - column: {name: seen, type: datetime}
