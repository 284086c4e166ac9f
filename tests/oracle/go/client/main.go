// Command client writes and scans a table of the REST catalog at its argument with iceberg-go. The
// logging reporter writes to standard error, and each body that the REST reporter posts is printed.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"log/slog"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/apache/iceberg-go"
	"github.com/apache/iceberg-go/catalog/rest"
	"github.com/apache/iceberg-go/table"
)

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

// witness passes each request on, and then the body of each report to its channel.
type witness chan []byte

func (posted witness) RoundTrip(request *http.Request) (*http.Response, error) {
	if strings.HasSuffix(request.URL.Path, "/metrics") {
		body := must(io.ReadAll(must(request.GetBody())))
		defer func() { posted <- body }()
	}
	return http.DefaultTransport.RoundTrip(request)
}

// await prints the next report, which Go sends in the background.
func (posted witness) await() {
	select {
	case body := <-posted:
		fmt.Println(strings.TrimSpace(string(body)))
	case <-time.After(time.Minute):
		log.Fatal("no report was posted")
	}
}

func main() {
	slog.SetDefault(slog.New(slog.NewJSONHandler(os.Stderr, nil)))
	ctx := context.Background()
	posted := make(witness, 1)
	catalog := must(rest.NewCatalog(ctx, "go", os.Args[1], rest.WithCustomTransport(posted),
		rest.WithAdditionalProps(iceberg.Properties{
			"metrics-reporter-impl": "logging", "rest-metrics-reporting-enabled": "true"})))

	schema := iceberg.NewSchema(0,
		iceberg.NestedField{ID: 1, Name: "id", Type: iceberg.PrimitiveTypes.Int64},
		iceberg.NestedField{ID: 2, Name: "customer", Type: iceberg.PrimitiveTypes.String})
	columns := must(table.SchemaToArrowSchema(schema, nil, false, false))
	orders := must(catalog.CreateTable(ctx, table.Identifier{"shop", "orders"}, schema))
	for id := range 3 {
		rows := fmt.Sprintf(`[{"id": %d, "customer": "c-%d"}]`, id, id)
		batch := must(array.TableFromJSON(memory.DefaultAllocator, columns, []string{rows}))
		orders = must(orders.AppendTable(ctx, batch, 1, nil))
		posted.await()
	}
	for _, filter := range []iceberg.BooleanExpression{
		iceberg.AlwaysTrue{},
		iceberg.EqualTo(iceberg.Reference("customer"), "c-1"),
		iceberg.NewOr(iceberg.IsIn(iceberg.Reference("id"), int64(0), int64(2)),
			iceberg.NewNot(iceberg.NotNull(iceberg.Reference("customer")))),
	} {
		must(orders.Scan(table.WithRowFilter(filter)).PlanFiles(ctx))
		posted.await()
	}
}
