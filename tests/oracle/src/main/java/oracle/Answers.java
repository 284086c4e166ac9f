package oracle;

import java.util.function.UnaryOperator;
import org.apache.iceberg.expressions.ExpressionParser;
import org.apache.iceberg.expressions.ExpressionUtil;
import org.apache.iceberg.rest.requests.ReportMetricsRequestParser;

/** What Java makes of a line of JSON. */
final class Answers {
  private Answers() {}

  static void eachLine(UnaryOperator<String> answer) {
    Lines.input()
        .forEach(
            line -> {
              try {
                Lines.OUT.println(answer.apply(line));
              } catch (RuntimeException | StackOverflowError e) {
                Lines.OUT.println("ERROR " + Lines.cause(e));
              }
            });
  }

  static String report(String request) {
    return ReportMetricsRequestParser.toJson(ReportMetricsRequestParser.fromJson(request));
  }

  static String mask(String filter) {
    return ExpressionParser.toJson(ExpressionUtil.sanitize(ExpressionParser.fromJson(filter)));
  }
}
