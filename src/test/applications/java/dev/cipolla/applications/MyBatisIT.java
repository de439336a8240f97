package dev.cipolla.applications;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.LocalDate;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import org.apache.ibatis.annotations.Insert;
import org.apache.ibatis.annotations.Options;
import org.apache.ibatis.annotations.Param;
import org.apache.ibatis.annotations.Select;
import org.apache.ibatis.annotations.Update;
import org.apache.ibatis.datasource.pooled.PooledDataSource;
import org.apache.ibatis.mapping.Environment;
import org.apache.ibatis.mapping.StatementType;
import org.apache.ibatis.session.Configuration;
import org.apache.ibatis.session.ExecutorType;
import org.apache.ibatis.session.SqlSession;
import org.apache.ibatis.session.SqlSessionFactory;
import org.apache.ibatis.session.SqlSessionFactoryBuilder;
import org.apache.ibatis.transaction.jdbc.JdbcTransactionFactory;
import org.junit.jupiter.api.Test;

class MyBatisIT {
  interface Shop {
    @Insert(
        "INSERT INTO customer (name, email, born, tier, notes, photo, seen) VALUES (#{name}, #{email}, #{born}, #{tier}, #{notes,jdbcType=CLOB}, #{photo,jdbcType=BLOB}, #{seen})")
    @Options(useGeneratedKeys = true, keyProperty = "id")
    void add(Customer customer);

    @Select(
        """
        <script>SELECT * FROM customer <where>
          <if test='since != null'>born >= #{since}</if>
          AND email IN <foreach item='e' collection='emails' open='(' separator=',' close=')'>#{e}</foreach>
        </where> ORDER BY name</script>""")
    List<Customer> find(@Param("since") LocalDate since, @Param("emails") List<String> emails);

    @Select(
        "SELECT name, born, tier, active, notes FROM customer WHERE name LIKE CONCAT('%', #{part}, '%') ORDER BY id")
    List<TreeMap<String, Object>> search(String part);

    @Update("UPDATE customer SET tier = 'GOLD', active = NOT active WHERE born < #{day}")
    int promote(LocalDate day);

    @Update("{call total_of(#{who}, #{total,mode=OUT,jdbcType=DECIMAL})}")
    @Options(statementType = StatementType.CALLABLE)
    void total(Map<String, Object> arguments);
  }

  @Test
  void runsUnchanged() throws Exception {
    assertThat(Deployment.compare(MyBatisIT::shop)).contains("[2, 3]", "2.50");
  }

  private static void shop(Deployment deployment, List<Object> log) {
    FlywayIT.configure(deployment).load().migrate();
    PooledDataSource pool =
        new PooledDataSource(deployment.driver(), deployment.url(), new Properties());
    Configuration configuration =
        new Configuration(new Environment("shop", new JdbcTransactionFactory(), pool));
    configuration.addMapper(Shop.class);
    SqlSessionFactory factory = new SqlSessionFactoryBuilder().build(configuration);
    try (SqlSession batch = factory.openSession(ExecutorType.BATCH)) {
      List<Customer> customers = List.of(Customer.of("Ada", 1985), Customer.of("Émile", 1979));
      customers.forEach(batch.getMapper(Shop.class)::add);
      batch.commit();
      log.add(customers.stream().map(customer -> customer.id).toList());
    }
    try (SqlSession session = factory.openSession(ExecutorType.REUSE)) {
      Shop shop = session.getMapper(Shop.class);
      log.add(shop.promote(LocalDate.of(1980, 1, 1)));
      log.add(shop.find(null, List.of("ada@marker.example", "emile@marker.example")));
      log.add(
          shop.find(
              LocalDate.of(1980, 1, 1), List.of("zoe@marker.example", "emile@marker.example")));
      log.add(shop.search("E MARK"));
      Map<String, Object> arguments = new HashMap<>(Map.of("who", "zoe@marker.example"));
      shop.total(arguments);
      log.add(arguments.get("total"));
    } finally {
      pool.forceCloseAll();
    }
  }
}
