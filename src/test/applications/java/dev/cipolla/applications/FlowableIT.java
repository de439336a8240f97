package dev.cipolla.applications;

import static org.assertj.core.api.Assertions.assertThat;

import com.zaxxer.hikari.HikariDataSource;
import dev.cipolla.testkit.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.Date;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.flowable.engine.HistoryService;
import org.flowable.engine.ManagementService;
import org.flowable.engine.ProcessEngine;
import org.flowable.engine.ProcessEngineConfiguration;
import org.flowable.engine.TaskService;
import org.flowable.engine.history.HistoricProcessInstance;
import org.flowable.task.api.Task;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A process engine that creates its own schema, with every column protected, keys included. */
@Tag("slow")
class FlowableIT {
  @Test
  void runsProcessesWithEveryColumnProtected(@TempDir Path folder) throws Exception {
    List<String> seen = Deployment.compare(FlowableIT::run, plain -> everything(plain, folder));
    assertThat(seen)
        .contains("[Review for Al Marker, Review for Bo Marker, Review for Zoë Marker]", "96");
  }

  private static Path everything(TestDatabase plain, Path folder) throws Exception {
    StringBuilder policy = new StringBuilder("tables:\n");
    try (Connection connection = plain.connect()) {
      for (String table : Deployment.tables(connection)) {
        policy.append("  ").append(table).append(": {'*': [eq]}\n");
      }
    }
    return Files.writeString(folder.resolve("policy.yaml"), policy);
  }

  private static void run(Deployment deployment, List<Object> log) {
    HikariDataSource pool = new HikariDataSource();
    pool.setJdbcUrl(deployment.url() + "&nullDatabaseMeansCurrent=true");
    pool.setDriverClassName(deployment.driver());
    ProcessEngine engine =
        ProcessEngineConfiguration.createStandaloneProcessEngineConfiguration()
            .setDataSource(pool)
            .setDatabaseSchemaUpdate("true")
            .buildProcessEngine();
    try (pool) {
      engine
          .getRepositoryService()
          .createDeployment()
          .addClasspathResource("leave.bpmn20.xml")
          .deploy();
      Map.of("Zoë Marker", 12, "Al Marker", 3, "Bo Marker", 7)
          .forEach(
              (who, days) ->
                  engine
                      .getRuntimeService()
                      .startProcessInstanceByKey("leave", who, Map.of("who", who, "days", days)));
      work(engine, log);
      HistoryService history = engine.getHistoryService();
      log.add(
          history
              .createHistoricVariableInstanceQuery()
              .variableName("hours")
              .singleResult()
              .getValue());
      log.add(
          history
              .createHistoricProcessInstanceQuery()
              .finished()
              .orderByProcessInstanceDuration()
              .asc()
              .list()
              .stream()
              .map(HistoricProcessInstance::getBusinessKey)
              .sorted()
              .toList());
      log.add(history.createHistoricActivityInstanceQuery().activityType("userTask").count());
      history.deleteHistoricProcessInstance(
          history
              .createHistoricProcessInstanceQuery()
              .processInstanceBusinessKey("Al Marker")
              .singleResult()
              .getId());
      log.add(new TreeMap<>(engine.getManagementService().getTableCount()));
      engine.close();
    }
  }

  private static void work(ProcessEngine engine, List<Object> log) {
    TaskService tasks = engine.getTaskService();
    log.add(
        tasks
            .createTaskQuery()
            .taskCandidateGroup("marker-managers")
            .orderByTaskName()
            .asc()
            .listPage(0, 5)
            .stream()
            .map(Task::getName)
            .toList());
    Task longest =
        tasks
            .createTaskQuery()
            .processVariableValueGreaterThan("days", 10)
            .includeProcessVariables()
            .singleResult();
    log.add(new TreeMap<>(longest.getProcessVariables()));
    tasks.claim(longest.getId(), "Marker boss");
    tasks.addComment(longest.getId(), longest.getProcessInstanceId(), "A marker comment");
    log.add(tasks.createTaskQuery().taskAssigneeLikeIgnoreCase("marker%").count());
    tasks.complete(longest.getId(), Map.of("approved", true));

    ManagementService jobs = engine.getManagementService();
    jobs.executeJob(jobs.createJobQuery().singleResult().getId());
    String overdue =
        tasks
            .createTaskQuery()
            .processInstanceBusinessKey("Al Marker")
            .singleResult()
            .getProcessInstanceId();
    jobs.executeJob(
        jobs.moveTimerToExecutableJob(
                jobs.createTimerJobQuery().processInstanceId(overdue).singleResult().getId())
            .getId());
    log.add(jobs.createTimerJobQuery().duedateHigherThan(new Date()).count());
  }
}
