"""Writes a table with PyIceberg, scans it, and prints the explanation of each report."""

import tempfile
from datetime import date, timedelta

import pyarrow as pa
from pyiceberg.catalog.sql import SqlCatalog

from iceberg_metrics import Metrics


def orders_of(day: date) -> pa.Table:
    return pa.table(
        {"day": [day] * 3000, "region": ["eu", "us", "apac"] * 1000, "amount": range(3000)}
    )


with tempfile.TemporaryDirectory() as folder:
    catalog = SqlCatalog("demo", uri=f"sqlite:///{folder}/catalog.db", warehouse=f"file://{folder}")
    catalog.create_namespace("sales")
    today = date.today()
    orders = catalog.create_table("sales.orders", orders_of(today).schema)
    orders.update_spec().add_identity("day").add_identity("region").commit()
    for days_ago in range(7, 0, -1):
        orders.append(orders_of(today - timedelta(days_ago)))

    Metrics(catalog, on_report=lambda report, explanation: print(explanation))
    orders.append(orders_of(today))
    orders.scan(f"day >= '{today - timedelta(2)}' and region = 'eu'", ("amount",)).to_arrow()
