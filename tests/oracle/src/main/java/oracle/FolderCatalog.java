package oracle;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.BaseMetastoreCatalog;
import org.apache.iceberg.BaseMetastoreTableOperations;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.io.FileIO;

/** A catalog whose tables are in a folder, and whose pointers to them are in memory. */
final class FolderCatalog extends BaseMetastoreCatalog {
  private final Map<TableIdentifier, String> pointers = new ConcurrentHashMap<>();
  private final FolderIO files;

  FolderCatalog(Path folder) {
    files = new FolderIO("file:" + folder, folder);
  }

  @Override
  protected TableOperations newTableOps(TableIdentifier table) {
    return new BaseMetastoreTableOperations() {
      @Override
      protected void doRefresh() {
        if (pointers.containsKey(table)) {
          refreshFromMetadataLocation(pointers.get(table));
        } else {
          disableRefresh();
        }
      }

      @Override
      protected void doCommit(TableMetadata base, TableMetadata next) {
        String written = writeNewMetadataIfRequired(base == null, next);
        pointers.compute(
            table,
            (name, current) -> {
              if (!Objects.equals(current, base == null ? null : base.metadataFileLocation())) {
                throw new CommitFailedException("%s was changed by another writer", name);
              }
              return written;
            });
      }

      @Override
      protected String tableName() {
        return table.toString();
      }

      @Override
      public FileIO io() {
        return files;
      }
    };
  }

  @Override
  protected String defaultWarehouseLocation(TableIdentifier table) {
    return files.root() + "/" + UUID.randomUUID();
  }

  @Override
  public List<TableIdentifier> listTables(Namespace namespace) {
    return pointers.keySet().stream().filter(table -> table.namespace().equals(namespace)).toList();
  }

  @Override
  public boolean dropTable(TableIdentifier table, boolean purge) {
    return pointers.remove(table) != null;
  }

  @Override
  public void renameTable(TableIdentifier from, TableIdentifier to) {
    pointers.put(to, pointers.remove(from));
  }
}
