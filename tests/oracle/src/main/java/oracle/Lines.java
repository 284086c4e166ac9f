package oracle;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.metrics.MetricsReport;
import org.apache.iceberg.rest.requests.ReportMetricsRequest;
import org.apache.iceberg.rest.requests.ReportMetricsRequestParser;
import org.apache.iceberg.util.JsonUtil;

/** JSON lines in UTF-8, the form of all that the oracle reads and writes. */
final class Lines {
  static final PrintStream OUT = new PrintStream(System.out, true, StandardCharsets.UTF_8);

  private Lines() {}

  static Stream<String> input() {
    return new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8)).lines();
  }

  static ObjectNode object() {
    return JsonUtil.mapper().createObjectNode();
  }

  static JsonNode tree(String json) {
    return JsonUtil.parse(json, node -> node);
  }

  static String wire(MetricsReport report) {
    return ReportMetricsRequestParser.toJson(ReportMetricsRequest.of(report));
  }

  static void write(Path file, List<? extends JsonNode> lines) throws IOException {
    Files.write(file, lines.stream().map(JsonNode::toString).toList());
  }

  /** What went wrong, on one line. */
  static String cause(Throwable error) {
    return String.valueOf(error.getMessage()).lines().findFirst().orElse("");
  }
}
