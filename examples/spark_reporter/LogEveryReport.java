import org.apache.iceberg.metrics.LoggingMetricsReporter;
import org.apache.iceberg.metrics.MetricsReport;
import org.apache.iceberg.metrics.MetricsReporter;

/**
 * Makes Spark log its scans, with their snapshots and masked filters.
 *
 * <p>For a query, Spark puts a reporter of its own in place of Iceberg's logging one, unless the
 * catalog is a REST one. It keeps a reporter of any other class, such as this.
 */
public class LogEveryReport implements MetricsReporter {
  @Override
  public void report(MetricsReport report) {
    LoggingMetricsReporter.instance().report(report);
  }
}
