package oracle;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.metrics.CommitReport;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.JsonUtil;

/** A table, its history and its scans, all decided by a seed, with Java's reports of them. */
final class RandomTable {
  private static final int STEPS = 14;

  private RandomTable() {}

  /** Writes the folder seed-N. */
  static void record(Path parent, int scans, String seed) throws IOException {
    String name = "seed-" + seed;
    Path folder = parent.resolve(name);
    Dice dice = new Dice(Long.parseLong(seed));
    Values values = new Values(dice);
    int version = dice.one(List.of(1, 2, 2, 3, 3));
    Map<String, String> properties =
        Map.of(
            "format-version", String.valueOf(version),
            "commit.retry.min-wait-ms", "1",
            "commit.manifest.min-count-to-merge", String.valueOf(dice.one(List.of(3, 100))));
    Pointer pointer =
        new Pointer(
            folder,
            TableMetadata.newTableMetadata(
                schema(dice, values, version),
                PartitionSpec.unpartitioned(),
                "s3://warehouse/db/" + name,
                properties));

    // A transaction reports each attempt. The last one stays.
    Map<Long, CommitReport> reports = new HashMap<>();
    Table table =
        new BaseTable(
            pointer,
            "rest.db." + name,
            report -> {
              if (report instanceof CommitReport commit) {
                reports.put(commit.snapshotId(), commit);
              }
            });
    RandomHistory history = new RandomHistory(dice, values, table);
    for (int left = dice.between(0, 3); left > 0; left--) {
      history.changePartitioning();
    }
    for (int step = 0; step < STEPS; step++) {
      pointer.conflict(dice.percent(12) ? dice.between(1, 2) : 0);
      history.step();
    }
    pointer.save();
    Lines.write(folder.resolve("commits.jsonl"), commits(table, reports));
    Lines.write(
        folder.resolve("scans.jsonl"), scans(table, new RandomScans(dice, values, table), scans));
  }

  private static Schema schema(Dice dice, Values values, int version) {
    List<Types.NestedField> fields = new ArrayList<>();
    fields.add(Types.NestedField.required(1, "id", Types.LongType.get()));
    for (int id = dice.between(4, 8); id > 1; id--) {
      Type type = values.type(version);
      fields.add(
          Values.hasLiterals(type) && dice.percent(20)
              ? Types.NestedField.required(id, "c" + id, type)
              : Types.NestedField.optional(id, "c" + id, type));
    }
    if (dice.percent(50)) {
      Types.StructType struct =
          Types.StructType.of(
              Types.NestedField.required(21, "a", values.type(1)),
              Types.NestedField.optional(22, "b", values.type(version)));
      fields.add(Types.NestedField.optional(20, "site", struct));
    }
    if (dice.percent(30)) {
      Type list = Types.ListType.ofOptional(33, values.type(1));
      Type map = Types.MapType.ofOptional(31, 32, Types.StringType.get(), list);
      fields.add(Types.NestedField.optional(30, "tags", map));
    }
    return new Schema(fields);
  }

  private static List<ObjectNode> commits(Table table, Map<Long, CommitReport> reports) {
    List<ObjectNode> commits = new ArrayList<>();
    for (Snapshot snapshot : table.snapshots()) {
      CommitReport report = reports.get(snapshot.snapshotId());
      ObjectNode commit = Lines.object().put("snapshot-id", snapshot.snapshotId());
      commit.put("sequence-number", snapshot.sequenceNumber());
      commit.put("operation", snapshot.operation());
      commit.put("attempts", report.commitMetrics().attempts().value());
      commit.set("summary", JsonUtil.mapper().valueToTree(snapshot.summary()));
      commit.set("report", Lines.tree(Lines.wire(report)));
      commits.add(commit.put("text", report.toString()));
    }
    return commits;
  }

  /** A scan that Java refuses is told on standard error, and another takes its place. */
  private static List<ObjectNode> scans(Table table, RandomScans source, int count)
      throws IOException {
    List<ObjectNode> scans = new ArrayList<>();
    while (scans.size() < count) {
      ObjectNode scan = source.next("random-" + scans.size());
      try {
        Scans.answer(table, scan);
        scans.add(scan);
      } catch (ValidationException | ArithmeticException e) {
        System.err.println(table.name() + ": Java refuses a scan: " + Lines.cause(e));
      }
    }
    return scans;
  }
}
