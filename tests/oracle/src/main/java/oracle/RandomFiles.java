package oracle;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Describes files that do not exist, with the partitions and statistics of random rows. */
final class RandomFiles {
  private final Dice dice;
  private final Values values;
  private final Table table;
  private int named;

  RandomFiles(Dice dice, Values values, Table table) {
    this.dice = dice;
    this.values = values;
    this.table = table;
  }

  /** The fields that filters can name: those that are no collection, and lie in none. */
  static List<Types.NestedField> leaves(Types.StructType struct) {
    List<Types.NestedField> leaves = new ArrayList<>();
    for (Types.NestedField field : struct.fields()) {
      if (field.type().isStructType()) {
        leaves.addAll(leaves(field.type().asStructType()));
      } else if (!field.type().isNestedType()) {
        leaves.add(field);
      }
    }
    return leaves;
  }

  @SuppressWarnings("unchecked")
  static Object apply(Transform<?, ?> transform, Type type, Object value) {
    return ((Transform<Object, Object>) transform).bind(type).apply(value);
  }

  DataFile data() {
    PartitionSpec spec = table.spec();
    Map<Integer, List<Object>> columns = columns(leaves(table.schema().asStruct()));
    PartitionData partition = new PartitionData(spec.partitionType());
    for (int at = 0; at < spec.fields().size(); at++) {
      PartitionField field = spec.fields().get(at);
      if (!field.transform().isVoid()) {
        List<Object> source = columns.get(field.sourceId());
        source.replaceAll(value -> source.get(0));
        Type type = table.schema().findType(field.sourceId());
        partition.set(at, apply(field.transform(), type, source.get(0)));
      }
    }
    return DataFiles.builder(spec)
        .withPath(path("parquet"))
        .withPartition(spec.fields().isEmpty() ? null : partition)
        .withFileSizeInBytes(dice.percent(3) ? 5L << 30 : dice.between(100, 900_000))
        .withMetrics(dice.percent(3) ? new Metrics(0L) : statistics(table.schema(), columns))
        .build();
  }

  /** In the partition of that data file. */
  DeleteFile equalityDeletes(DataFile beside) {
    List<Types.NestedField> keys =
        dice.some(
            leaves(table.schema().asStruct()).stream()
                .filter(field -> Values.hasLiterals(field.type()))
                .toList(),
            2);
    return deletes(beside, "parquet")
        .ofEqualityDeletes(keys.stream().mapToInt(Types.NestedField::fieldId).toArray())
        .withMetrics(statistics(table.schema(), columns(keys)))
        .build();
  }

  /** It names its data file, or bounds the paths to that file or to a range, or says nothing. */
  DeleteFile positionDeletes(DataFile target) {
    FileMetadata.Builder builder = deletes(target, "parquet").ofPositionDeletes();
    long records = dice.between(1, 9);
    int form = dice.between(0, 3);
    if (form == 0) {
      builder.withReferencedDataFile(target.location());
    }
    if (form < 2) {
      return builder.withRecordCount(records).build();
    }
    int id = MetadataColumns.DELETE_FILE_PATH.fieldId();
    String last = form == 2 ? target.location() : target.location() + "~";
    return builder
        .withMetrics(
            new Metrics(
                records,
                null,
                null,
                null,
                null,
                Map.of(id, Conversions.toByteBuffer(Types.StringType.get(), target.location())),
                Map.of(id, Conversions.toByteBuffer(Types.StringType.get(), last))))
        .build();
  }

  DeleteFile vector(DataFile target) {
    return deletes(target, "puffin")
        .ofPositionDeletes()
        .withFormat(FileFormat.PUFFIN)
        .withReferencedDataFile(target.location())
        .withRecordCount(dice.between(1, 9))
        .withContentOffset(4)
        .withContentSizeInBytes(dice.between(30, 90))
        .build();
  }

  private FileMetadata.Builder deletes(DataFile beside, String format) {
    PartitionSpec spec = table.specs().get(beside.specId());
    StructLike partition = spec.fields().isEmpty() ? null : beside.partition();
    return FileMetadata.deleteFileBuilder(spec)
        .withPath(path(format))
        .withPartition(partition)
        .withFileSizeInBytes(dice.between(100, 9_000));
  }

  private String path(String format) {
    return table.location() + "/data/" + named++ + "." + format;
  }

  private Map<Integer, List<Object>> columns(List<Types.NestedField> fields) {
    int rows = dice.between(1, 4);
    Map<Integer, List<Object>> columns = new HashMap<>();
    for (Types.NestedField field : fields) {
      // A required field of a struct is null when the struct is.
      boolean required = field.isRequired() && table.schema().columns().contains(field);
      int nulls = required ? 0 : dice.one(List.of(0, 0, 0, 30, 100));
      List<Object> column = new ArrayList<>();
      for (int row = 0; row < rows; row++) {
        boolean isNull = dice.percent(nulls) || field.type().typeId() == Type.TypeID.UNKNOWN;
        column.add(isNull ? null : values.of(field.type()));
      }
      columns.put(field.fieldId(), column);
    }
    return columns;
  }

  /** Writers leave out a column's statistics, a kind of statistics, or all of them. */
  private Metrics statistics(Schema schema, Map<Integer, List<Object>> columns) {
    Map<Integer, Long> counts = new HashMap<>();
    Map<Integer, Long> nulls = new HashMap<>();
    Map<Integer, Long> nans = new HashMap<>();
    Map<Integer, ByteBuffer> lower = new HashMap<>();
    Map<Integer, ByteBuffer> upper = new HashMap<>();
    columns.forEach(
        (id, column) -> {
          if (dice.percent(6)) {
            return;
          }
          Type type = schema.findType(id);
          counts.put(id, (long) column.size());
          if (dice.percent(94)) {
            nulls.put(id, column.stream().filter(value -> value == null).count());
          }
          if (type.equals(Types.FloatType.get()) || type.equals(Types.DoubleType.get())) {
            nans.put(id, column.stream().filter(Values::isNaN).count());
          }
          List<Object> ordinary =
              column.stream().filter(value -> value != null && !Values.isNaN(value)).toList();
          if (Values.hasLiterals(type) && !ordinary.isEmpty() && dice.percent(94)) {
            Comparator<Object> order = Comparators.forType(type.asPrimitiveType());
            lower.put(id, Conversions.toByteBuffer(type, ordinary.stream().min(order).get()));
            upper.put(id, Conversions.toByteBuffer(type, ordinary.stream().max(order).get()));
          }
        });
    long rows = columns.values().iterator().next().size();
    if (dice.percent(5)) {
      return new Metrics(rows);
    }
    boolean bounded = dice.percent(93);
    return new Metrics(
        rows,
        null,
        counts,
        nulls,
        dice.percent(85) ? nans : null,
        bounded ? lower : null,
        bounded ? upper : null);
  }
}
