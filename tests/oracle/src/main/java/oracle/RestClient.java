package oracle;

import java.io.IOException;
import java.util.Map;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.ErrorHandlers;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTClient;
import org.apache.iceberg.rest.ResourcePaths;
import org.apache.iceberg.rest.auth.AuthSession;
import org.apache.iceberg.rest.requests.ReportMetricsRequestParser;
import org.apache.iceberg.rest.responses.ConfigResponse;

/** Posts reports with the calls of Java's REST reporter, which itself hides what goes wrong. */
final class RestClient {
  private RestClient() {}

  static void post(String uri, String token) throws IOException {
    Map<String, String> headers = Map.of("Authorization", "Bearer " + token);
    TableIdentifier table = TableIdentifier.of("sales report", "a+b", "50%/é");
    try (RESTClient client =
        HTTPClient.builder(Map.of()).uri(uri).withAuthSession(AuthSession.EMPTY).build()) {
      Answers.eachLine(
          line -> {
            ConfigResponse config =
                client.get(
                    ResourcePaths.config(),
                    ConfigResponse.class,
                    headers,
                    ErrorHandlers.defaultErrorHandler());
            client.post(
                ResourcePaths.forCatalogProperties(config.merge(Map.of())).metrics(table),
                ReportMetricsRequestParser.fromJson(line),
                null,
                headers,
                ErrorHandlers.defaultErrorHandler());
            return "sent";
          });
    }
  }
}
