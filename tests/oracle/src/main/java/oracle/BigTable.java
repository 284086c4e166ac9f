package oracle;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Types;

/** A table of 200 manifests with 1,000 entries each, for benchmarks. */
final class BigTable {
  private BigTable() {}

  static void build(Path folder) throws IOException {
    List<Types.NestedField> fields = new ArrayList<>();
    for (String type : "timestamptz long int double string string date boolean".split(" ")) {
      int id = fields.size() + 1;
      fields.add(Types.NestedField.optional(id, "c" + id, Types.fromTypeName(type)));
    }
    Schema schema = new Schema(fields);
    PartitionSpec spec = PartitionSpec.builderFor(schema).day("c1").build();
    Pointer pointer =
        new Pointer(
            folder,
            TableMetadata.newTableMetadata(schema, spec, "s3://warehouse/db/big", Map.of()));
    Table table = new BaseTable(pointer, "big", report -> {});
    Dice dice = new Dice(0);
    RandomFiles files = new RandomFiles(dice, new Values(dice), table);
    for (int manifest = 0; manifest < 200; manifest++) {
      AppendFiles append = table.newFastAppend();
      for (int entry = 0; entry < 1000; entry++) {
        append.appendFile(files.data());
      }
      append.commit();
    }
    pointer.save();
  }
}
