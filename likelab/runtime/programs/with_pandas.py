"""Whatever this program reads of pandas goes into its first pack."""

import io

import pandas as pd  # type: ignore[import-untyped]

table = pd.read_csv(io.StringIO("day,kind,x\n2024-01-01,a,1.5\n2024-01-02,b,\n2024-02-03,a,4"))
table["day"] = pd.to_datetime(table["day"])
print(table, table.describe(), table.dtypes, table.kind.value_counts(), table.kind.str.upper())
print(table.groupby("kind").x.agg(["mean", "std"]), pd.crosstab(table.kind, table.x > 2))
print(table.merge(table, on="kind").pivot_table("x_x", "kind"), pd.cut(table.x, 2))
print(table.query("x > 1").sample(1), table.set_index("day").x.resample("MS").mean())
print(pd.concat([table, table]).x.rolling(2).mean(), table.to_csv(), table.to_dict())
table.info()
table._repr_html_()
