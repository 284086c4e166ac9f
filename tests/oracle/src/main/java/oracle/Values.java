package oracle;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.SingleValueParser;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/** Types, and their values. Each type has few values, so that rows and literals often meet. */
final class Values {
  private static final long HOUR = 3_600_000_000L;
  private static final long NEW_YEAR_2024 = 19_723;
  private static final List<String> VERSION_1 =
      List.of(
          "boolean",
          "int",
          "int",
          "long",
          "float",
          "double",
          "decimal(9, 2)",
          "decimal(30, 6)",
          "date",
          "time",
          "timestamp",
          "timestamptz",
          "string",
          "string",
          "uuid",
          "fixed[3]",
          "binary");
  private static final List<String> VERSION_3 =
      List.of("timestamp_ns", "timestamptz_ns", "variant", "unknown", "geometry", "geography");

  private final Dice dice;
  private final Map<Type, List<Object>> pools = new HashMap<>();

  Values(Dice dice) {
    this.dice = dice;
  }

  Type type(int formatVersion) {
    return Types.fromTypeName(
        dice.one(formatVersion >= 3 && dice.percent(40) ? VERSION_3 : VERSION_1));
  }

  static boolean hasLiterals(Type type) {
    return switch (type.typeId()) {
      case VARIANT, UNKNOWN, GEOMETRY, GEOGRAPHY, STRUCT, LIST, MAP -> false;
      default -> true;
    };
  }

  static boolean isNaN(Object value) {
    return value instanceof Number number && Double.isNaN(number.doubleValue());
  }

  /** Any that applies to the type, identity included. */
  Transform<?, ?> transform(Type type) {
    return dice.one(
        Stream.of(
                "identity",
                "identity",
                "year",
                "month",
                "day",
                "hour",
                "bucket[" + dice.between(1, 9) + "]",
                "truncate[" + dice.between(1, 4) + "]")
            .<Transform<?, ?>>map(Transforms::fromString)
            .filter(transform -> transform.canTransform(type))
            .toList());
  }

  /** Not null, but it may be NaN. */
  Object of(Type type) {
    List<Object> pool = pools.computeIfAbsent(type, key -> new ArrayList<>());
    while (pool.size() < 7) {
      pool.add(fresh(type));
    }
    return dice.one(pool);
  }

  Object fresh(Type type) {
    return switch (type.typeId()) {
      case BOOLEAN -> dice.percent(50);
      case INTEGER ->
          dice.percent(90)
              ? dice.between(-12, 12)
              : dice.one(List.of(Integer.MIN_VALUE, Integer.MAX_VALUE));
      case LONG -> dice.around(0, dice.percent(85) ? 12 : Long.MAX_VALUE / 2);
      case FLOAT -> (float) real();
      case DOUBLE -> real();
      case DECIMAL -> {
        Types.DecimalType decimal = (Types.DecimalType) type;
        BigInteger unscaled =
            decimal.precision() >= 30 && dice.percent(40)
                ? new BigInteger(dice.bytes(11))
                : BigInteger.valueOf(dice.around(0, 300));
        yield new BigDecimal(unscaled, decimal.scale());
      }
      case DATE -> (int) dice.around(day(), dice.percent(50) ? 2 : 500);
      case TIME -> dice.around(12 * HOUR, 12 * HOUR - 1);
      case TIMESTAMP -> micros();
      case TIMESTAMP_NANO -> dice.around(micros() * 1000, 1);
      case STRING -> {
        StringBuilder text = new StringBuilder();
        for (int left = dice.between(0, 5); left > 0; left--) {
          text.append(dice.one(List.of("a", "a", "a", "b", "b", "z", " ", "é", "\uFFFD", "😀")));
        }
        yield text.toString();
      }
      case UUID -> UUID.nameUUIDFromBytes(dice.bytes(4));
      case FIXED -> ByteBuffer.wrap(dice.bytes(((Types.FixedType) type).length()));
      case BINARY -> ByteBuffer.wrap(dice.bytes(dice.between(0, 5)));
      default -> "opaque";
    };
  }

  /** As a filter's JSON has it. A float is widened, so that no digits are lost on the way. */
  static JsonNode json(Type type, Object value) {
    return value instanceof Float number
        ? DoubleNode.valueOf(number)
        : Lines.tree(SingleValueParser.toJson(type, value));
  }

  private double real() {
    return dice.percent(30)
        ? dice.one(List.of(Double.NaN, Double.NaN, 0.0, -0.0, 1e30, -1e-30))
        : dice.between(-20, 20) / 10.0;
  }

  private long day() {
    return dice.percent(25) ? 0 : NEW_YEAR_2024;
  }

  /** Often within a microsecond of the start of an hour, a day or a year. */
  private long micros() {
    long hours = dice.around(day() * 24, dice.one(List.of(0, 3, 50, 9000)));
    return dice.around(hours * HOUR, dice.percent(60) ? 1 : HOUR);
  }
}
