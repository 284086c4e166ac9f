package oracle;

import java.util.function.LongSupplier;
import org.apache.iceberg.metrics.Counter;
import org.apache.iceberg.metrics.DefaultMetricsContext;
import org.apache.iceberg.metrics.ScanMetrics;
import org.apache.iceberg.metrics.ScanMetricsResult;
import org.apache.iceberg.metrics.Timer;
import org.apache.iceberg.rest.requests.ReportMetricsRequest;
import org.apache.iceberg.rest.requests.ReportMetricsRequestParser;

/**
 * Times Java Iceberg on a report, for the benchmarks. Prints a name, a tab and nanoseconds a line.
 */
final class Timings {
  private static volatile long sink;

  private Timings() {}

  static void print(String report) {
    ReportMetricsRequest request = ReportMetricsRequestParser.fromJson(report);
    Counter counter = ScanMetrics.of(new DefaultMetricsContext()).resultDataFiles();

    time(
        "add/Java Iceberg",
        2_000_000,
        () -> {
          counter.increment();
          return 0;
        });
    time("scan/Java Iceberg", 10_000, Timings::wholeScan);
    time("write/Java Iceberg", 5_000, () -> ReportMetricsRequestParser.toJson(request).length());
    time(
        "parse/Java Iceberg",
        5_000,
        () -> ReportMetricsRequestParser.fromJson(report).reportType().ordinal());
  }

  private static long wholeScan() {
    ScanMetrics metrics = ScanMetrics.of(new DefaultMetricsContext());
    Timer.Timed timed = metrics.totalPlanningDuration().start();
    metrics.resultDataFiles().increment();
    timed.stop();
    return ScanMetricsResult.fromScanMetrics(metrics).resultDataFiles().value();
  }

  /** The best of 40 rounds, of which the first ones warm the compiler up. */
  private static void time(String name, int calls, LongSupplier work) {
    long best = Long.MAX_VALUE;
    for (int round = 0; round < 40; round++) {
      long total = 0;
      long start = System.nanoTime();
      for (int call = 0; call < calls; call++) {
        total += work.getAsLong();
      }
      best = Math.min(best, System.nanoTime() - start);
      sink = total;
    }
    Lines.OUT.println(name + "\t" + (double) best / calls);
  }
}
