package oracle;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestWriter;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.expressions.ExpressionParser;
import org.apache.iceberg.io.CloseableIterable;

/** Makes an unpartitioned table of some of another's data files, with a manifest for each file. */
final class Scatter {
  private Scatter() {}

  static void build(Path sourceMetadata, String filter, Path folder) throws IOException {
    TableMetadata metadata = TableMetadataParser.fromJson(Files.readString(sourceMetadata));
    Table source = new BaseTable(new Pointer(sourceMetadata.getParent().getParent(), metadata), "");
    PartitionSpec none = PartitionSpec.unpartitioned();
    Pointer pointer =
        new Pointer(
            folder,
            TableMetadata.newTableMetadata(source.schema(), none, "file://" + folder, Map.of()));
    AppendFiles append = new BaseTable(pointer, "").newFastAppend();
    int written = 0;
    try (CloseableIterable<FileScanTask> tasks =
        source
            .newScan()
            .filter(ExpressionParser.fromJson(filter))
            .includeColumnStats()
            .planFiles()) {
      for (FileScanTask task : tasks) {
        String path = pointer.metadataFileLocation(written++ + ".avro");
        ManifestWriter<DataFile> writer =
            ManifestFiles.write(2, none, pointer.io().newOutputFile(path), null);
        try (writer) {
          writer.add(DataFiles.builder(none).copy(task.file()).build());
        }
        append.appendManifest(writer.toManifestFile());
      }
    }
    append.commit();
    pointer.save();
  }
}
