package oracle;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.ExpressionUtil;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.metrics.DefaultMetricsContext;
import org.apache.iceberg.metrics.ImmutableScanReport;
import org.apache.iceberg.metrics.ScanMetrics;
import org.apache.iceberg.metrics.ScanMetricsResult;
import org.apache.iceberg.metrics.ScanReport;
import org.apache.iceberg.variants.ShreddedObject;
import org.apache.iceberg.variants.Variant;
import org.apache.iceberg.variants.VariantMetadata;
import org.apache.iceberg.variants.Variants;

/** Reports whose filters only Java's API can build, plain and masked. */
final class OddReports {
  private OddReports() {}

  static void print() {
    VariantMetadata names = Variants.metadata("city", "floor");
    ShreddedObject site = Variants.object(names);
    site.put("city", Variants.of("Oslo"));
    site.put("floor", Variants.of(12));

    Map<String, Expression> filters = new LinkedHashMap<>();
    filters.put("extract", Expressions.equal(Expressions.extract("v", "$.site.floor", "int"), 12));
    filters.put(
        "extract-decimal-null",
        Expressions.and(
            Expressions.notNull(Expressions.extract("v", "$.price", "decimal(9, 2)")),
            Expressions.in(Expressions.extract("a b", "$.city", "string"), "Oslo", "Lima")));
    filters.put("variant", Expressions.equal("v", Variant.of(names, site)));
    filters.put("binary", Expressions.equal("blob", ByteBuffer.wrap(new byte[] {1, -2})));
    filters.put(
        "nanoseconds",
        Expressions.predicate(
            Expression.Operation.LT, "ts", Expressions.nanos(1_510_871_468_000_001_001L)));
    filters.forEach(
        (name, filter) -> {
          print(name, filter);
          print(name + "-masked", ExpressionUtil.sanitize(filter));
        });
  }

  private static void print(String name, Expression filter) {
    ScanReport report =
        ImmutableScanReport.builder()
            .tableName("rest.db.odd")
            .snapshotId(1)
            .schemaId(0)
            .filter(filter)
            .scanMetrics(
                ScanMetricsResult.fromScanMetrics(ScanMetrics.of(new DefaultMetricsContext())))
            .build();
    ObjectNode line = Lines.object().put("name", name).put("text", report.toString());
    try {
      line.set("report", Lines.tree(Lines.wire(report)));
    } catch (RuntimeException e) {
      line.putNull("report").put("refusal", Lines.cause(e));
    }
    Lines.OUT.println(line);
  }
}
