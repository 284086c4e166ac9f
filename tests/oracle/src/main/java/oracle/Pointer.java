package oracle;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;

/** One table in a folder. Only the last version of its metadata is ever written. */
final class Pointer implements TableOperations {
  private final FolderIO files;
  private final Random ids;
  private TableMetadata current;
  private int conflicts;

  Pointer(Path folder, TableMetadata first) {
    files = new FolderIO(first.location(), folder);
    ids = new Random(first.location().hashCode());
    current = first;
  }

  static Pointer open(Path folder) throws IOException {
    String version = Files.readString(folder.resolve("metadata/version-hint.text")).strip();
    Path file = folder.resolve("metadata/v" + version + ".metadata.json");
    return new Pointer(folder, TableMetadataParser.fromJson(Files.readString(file)));
  }

  void save() throws IOException {
    Path metadata = Files.createDirectories(files.folder().resolve("metadata"));
    Files.writeString(metadata.resolve("v1.metadata.json"), TableMetadataParser.toJson(current));
    Files.writeString(metadata.resolve("version-hint.text"), "1\n");
  }

  /** Refuses that many attempts to add a snapshot, as if another writer had come first. */
  void conflict(int attempts) {
    conflicts = attempts;
  }

  @Override
  public void commit(TableMetadata base, TableMetadata next) {
    if (conflicts > 0 && next.snapshots().size() > base.snapshots().size()) {
      conflicts--;
      throw new CommitFailedException("Another writer came first");
    }
    current = TableMetadataParser.fromJson(TableMetadataParser.toJson(next));
  }

  @Override
  public TableMetadata current() {
    return current;
  }

  @Override
  public TableMetadata refresh() {
    return current;
  }

  @Override
  public FileIO io() {
    return files;
  }

  @Override
  public String metadataFileLocation(String name) {
    return files.root() + "/metadata/" + name;
  }

  @Override
  public LocationProvider locationProvider() {
    return LocationProviders.locationsFor(current.location(), current.properties());
  }

  @Override
  public long newSnapshotId() {
    return ids.nextLong() & Long.MAX_VALUE;
  }
}
