package lab;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.hadoop.fs.permission.FsPermission;

/** Hadoop's local file system, fit for many small files and for writers that collide. */
public final class LocalDisk extends RawLocalFileSystem {
  @Override
  public String getScheme() {
    return "file";
  }

  /** Without its native library, Hadoop would start chmod for each file. */
  @Override
  public void setPermission(Path path, FsPermission permission) {}

  /** Never replaces a table's version, just as HDFS does not. */
  @Override
  public boolean rename(Path from, Path to) throws IOException {
    if (!to.getName().endsWith(".metadata.json")) {
      return super.rename(from, to);
    }
    try {
      Files.createLink(pathToFile(to).toPath(), pathToFile(from).toPath());
      return delete(from, false);
    } catch (FileAlreadyExistsException e) {
      return false;
    }
  }
}
