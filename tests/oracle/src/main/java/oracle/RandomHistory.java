package oracle;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.ReplacePartitions;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Types;

/** Changes a table at random, through Iceberg's own operations. */
final class RandomHistory {
  private final Dice dice;
  private final Values values;
  private final Table table;
  private final RandomFiles files;
  private int named;

  RandomHistory(Dice dice, Values values, Table table) {
    this.dice = dice;
    this.values = values;
    this.table = table;
    files = new RandomFiles(dice, values, table);
  }

  void step() {
    List<FileScanTask> live = live();
    int roll = live.isEmpty() ? 0 : dice.between(0, 99);
    if (roll < 22) {
      append(dice.percent(50) ? table.newAppend() : table.newFastAppend());
    } else if (roll < 52) {
      deleteRows(live);
    } else if (roll < 57) {
      DeleteFiles delete = table.newDelete();
      dice.some(live, 3).forEach(task -> delete.deleteFile(task.file()));
      delete.commit();
    } else if (roll < 61) {
      OverwriteFiles overwrite = table.newOverwrite().deleteFile(dice.one(live).file());
      addFiles(overwrite::addFile);
      overwrite.commit();
    } else if (roll < 63) {
      ReplacePartitions replace = table.newReplacePartitions();
      addFiles(replace::addFile);
      replace.commit();
    } else if (roll < 68) {
      compact(live);
    } else if (roll < 74) {
      table.rewriteManifests().clusterBy(file -> file.location().hashCode() % 2).commit();
    } else if (roll < 80) {
      Transaction transaction = table.newTransaction();
      append(transaction.newAppend());
      transaction.newDelete().deleteFile(dice.one(live).file()).commit();
      transaction.commitTransaction();
    } else if (roll < 89) {
      changeSchema();
    } else if (roll < 98) {
      changePartitioning();
    } else if (version() < 3) {
      table.updateProperties().set("format-version", String.valueOf(version() + 1)).commit();
    }
  }

  void changePartitioning() {
    List<PartitionField> fields =
        table.spec().fields().stream().filter(field -> !field.transform().isVoid()).toList();
    if (!fields.isEmpty() && table.currentSnapshot() != null && dice.percent(50)) {
      table.updateSpec().removeField(dice.one(fields).name()).commit();
      return;
    }
    Types.NestedField source = dice.one(RandomFiles.leaves(table.schema().asStruct()));
    if (Values.hasLiterals(source.type()) && !isPartitionSource(source)) {
      String column = table.schema().findColumnName(source.fieldId());
      Transform<?, ?> transform = values.transform(source.type());
      if (transform.isIdentity() && source.type() instanceof Types.FixedType) {
        return; // Java writes such a value with a length, so that its manifests are not valid Avro
      }
      table.updateSpec().addField("p" + named++, Expressions.transform(column, transform)).commit();
    }
  }

  private int version() {
    return TableUtil.formatVersion(table);
  }

  private List<FileScanTask> live() {
    List<FileScanTask> live = new ArrayList<>();
    try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
      tasks.forEach(live::add);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    live.sort(Comparator.comparing(task -> task.file().location()));
    return live;
  }

  private void addFiles(Consumer<DataFile> add) {
    for (int left = dice.between(1, 9); left > 0; left--) {
      add.accept(files.data());
    }
  }

  private void append(AppendFiles append) {
    addFiles(append::appendFile);
    append.commit();
  }

  private void deleteRows(List<FileScanTask> live) {
    if (version() == 1) {
      append(table.newAppend());
      return;
    }
    RowDelta delta = table.newRowDelta().validateFromSnapshot(table.currentSnapshot().snapshotId());
    for (FileScanTask task : dice.some(live, 5)) {
      if (dice.percent(40)) {
        delta.addDeletes(files.equalityDeletes(task.file()));
      } else if (version() == 2) {
        delta.addDeletes(files.positionDeletes(task.file()));
      } else {
        task.deletes().stream()
            .filter(old -> old.format() == FileFormat.PUFFIN)
            .forEach(delta::removeDeletes);
        delta.addDeletes(files.vector(task.file()));
      }
    }
    if (dice.percent(40)) {
      // An upsert: its position deletes apply to its own rows, and its equality deletes do not.
      DataFile added = files.data();
      delta.addRows(added).addDeletes(files.equalityDeletes(added));
      delta.addDeletes(version() == 2 ? files.positionDeletes(added) : files.vector(added));
    }
    delta.commit();
  }

  private void compact(List<FileScanTask> live) {
    RewriteFiles rewrite =
        table.newRewrite().validateFromSnapshot(table.currentSnapshot().snapshotId());
    List<FileScanTask> replaced = dice.some(live, 4);
    replaced.forEach(task -> rewrite.deleteFile(task.file()));
    if (version() > 1 && dice.percent(50)) {
      rewrite.dataSequenceNumber(replaced.get(0).file().dataSequenceNumber());
    }
    replaced.get(0).deletes().stream()
        .min(Comparator.comparing(deletes -> deletes.location()))
        .ifPresent(rewrite::deleteFile);
    DataFile merged = files.data();
    if (merged.recordCount() <= replaced.stream().mapToLong(it -> it.file().recordCount()).sum()) {
      rewrite.addFile(merged);
    }
    rewrite.commit();
  }

  private boolean isPartitionSource(Types.NestedField field) {
    return table.specs().values().stream()
        .anyMatch(spec -> !spec.getFieldsBySourceId(field.fieldId()).isEmpty());
  }

  private void changeSchema() {
    Types.NestedField field = dice.one(RandomFiles.leaves(table.schema().asStruct()));
    String name = table.schema().findColumnName(field.fieldId());
    UpdateSchema update = table.updateSchema();
    if (field.type().equals(Types.IntegerType.get())) {
      update.updateColumn(name, Types.LongType.get());
    } else if (field.type().equals(Types.FloatType.get())) {
      update.updateColumn(name, Types.DoubleType.get());
    } else if (field.type().equals(Types.DecimalType.of(9, 2))) {
      update.updateColumn(name, Types.DecimalType.of(20, 2));
    } else if (field.isRequired() && dice.percent(50)) {
      update.makeColumnOptional(name);
    } else if (dice.percent(40)) {
      update.renameColumn(name, "renamed " + named++);
    } else if (name.startsWith("c") && !isPartitionSource(field) && dice.percent(50)) {
      update.deleteColumn(name);
    } else {
      update.addColumn("added" + named++, values.type(version()));
    }
    update.commit();
  }
}
