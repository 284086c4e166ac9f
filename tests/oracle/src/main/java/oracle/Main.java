package oracle;

import java.nio.file.Path;
import java.util.List;

/** The oracle's commands, which README.md describes. */
public final class Main {
  private Main() {}

  public static void main(String[] arguments) throws Exception {
    List<String> rest = List.of(arguments).subList(Math.min(1, arguments.length), arguments.length);
    switch (arguments.length == 0 ? "" : arguments[0]) {
      case "reports" -> Answers.eachLine(Answers::report);
      case "masks" -> Answers.eachLine(Answers::mask);
      case "replan" -> Scans.replan(Path.of(rest.get(0)));
      case "tables" -> {
        for (String seed : rest.subList(2, rest.size())) {
          RandomTable.record(Path.of(rest.get(0)), Integer.parseInt(rest.get(1)), seed);
        }
      }
      case "odd-reports" -> OddReports.print();
      case "big-table" -> BigTable.build(Path.of(rest.get(0)));
      case "scatter" -> Scatter.build(Path.of(rest.get(0)), rest.get(1), Path.of(rest.get(2)));
      case "post" -> RestClient.post(rest.get(0), rest.get(1));
      case "time" -> Timings.print(rest.get(0));
      case "catalog" -> RestCatalog.serve(rest);
      default -> {
        System.err.println("usage: oracle.py COMMAND, as in tests/oracle/README.md");
        System.exit(2);
      }
    }
    System.exit(0);
  }
}
