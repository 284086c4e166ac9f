// Command series gives the reports on its standard input to iceberg-go's OpenTelemetry reporter,
// and prints each point that the SDK collects: name, kind, unit, attributes and value, with tabs.
package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/apache/iceberg-go/metrics"
	"github.com/apache/iceberg-go/metrics/otel"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/sdk/metric"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"
)

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func printPoint(series metricdata.Metrics, kind string, attributes attribute.Set, value any) {
	var pairs []string
	for _, pair := range attributes.ToSlice() {
		text, err := json.Marshal(pair.Value.AsInterface())
		check(err)
		pairs = append(pairs, fmt.Sprintf("%s=%s", pair.Key, text))
	}
	fmt.Printf("%s\t%s\t%s\t%s\t%v\n", series.Name, kind, series.Unit, strings.Join(pairs, " "), value)
}

func main() {
	ctx := context.Background()
	reader := metric.NewManualReader()
	reporter, err := otel.NewReporter(
		otel.WithMeter(metric.NewMeterProvider(metric.WithReader(reader)).Meter("go")),
		otel.WithAttributes(otel.AttrTableName, otel.AttrSchemaID, otel.AttrOperation))
	check(err)
	for input := json.NewDecoder(os.Stdin); input.More(); {
		var request metrics.ReportMetricsRequest
		check(input.Decode(&request))
		reporter.Report(ctx, request.Report)
	}

	var collected metricdata.ResourceMetrics
	check(reader.Collect(ctx, &collected))
	for _, series := range collected.ScopeMetrics[0].Metrics {
		switch data := series.Data.(type) {
		case metricdata.Sum[int64]:
			for _, point := range data.DataPoints {
				printPoint(series, "sum", point.Attributes, point.Value)
			}
		case metricdata.Histogram[float64]:
			for _, point := range data.DataPoints {
				printPoint(series, "histogram", point.Attributes, point.Sum)
			}
		default:
			log.Fatalf("%s is a %T", series.Name, data)
		}
	}
}
