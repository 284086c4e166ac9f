package oracle;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.expressions.ExpressionParser;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.metrics.InMemoryMetricsReporter;
import org.apache.iceberg.util.JsonUtil;

/** Plans the scans of a scans.jsonl, whose members tests/fixtures/tables/README.md lists. */
final class Scans {
  private Scans() {}

  /** Puts Java's answers into the scan. */
  static void answer(Table table, ObjectNode scan) throws IOException {
    String filter = scan.get("filter").toString();
    InMemoryMetricsReporter reporter = new InMemoryMetricsReporter();
    TableScan planned = table.newScan().metricsReporter(reporter);
    if (scan.hasNonNull("snapshot-id")) {
      planned = planned.useSnapshot(scan.get("snapshot-id").asLong());
    }
    if (scan.hasNonNull("select")) {
      planned = planned.select(JsonUtil.getStringList("select", scan));
    }
    long records = 0;
    long deletes = 0;
    try (CloseableIterable<FileScanTask> tasks =
        planned.filter(ExpressionParser.fromJson(filter)).planFiles()) {
      for (FileScanTask task : tasks) {
        records += task.file().recordCount();
        deletes += task.deletes().stream().mapToLong(DeleteFile::recordCount).sum();
      }
    }
    scan.set("report", Lines.tree(Lines.wire(reporter.scanReport())));
    scan.put("text", reporter.scanReport().toString());
    scan.set("masked", Lines.tree(Answers.mask(filter)));
    scan.put("result-data-records", records).put("result-delete-records", deletes);
  }

  /** Answers a recorded table's scans anew. */
  static void replan(Path folder) throws IOException {
    Table table = new BaseTable(Pointer.open(folder), "rest.db." + folder.getFileName());
    List<JsonNode> scans = new ArrayList<>();
    for (String line : Files.readAllLines(folder.resolve("scans.jsonl"))) {
      ObjectNode scan = (ObjectNode) Lines.tree(line);
      answer(table, scan);
      scans.add(scan);
    }
    Lines.write(folder.resolve("scans.jsonl"), scans);
  }
}
