"""Filling a report's template. Whatever is not a plot is escaped."""

import math
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from comity.reports import plots
from comity.tables.locations import Location


def write_report(destination: Location, template: str, **values: Any) -> None:
    environment = Environment(
        loader=PackageLoader("comity.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
    )
    environment.filters["figure"] = figure
    environment.filters["short_name"] = lambda model: Location(model.name).name
    page = environment.get_template(template).render(plots=plots, **values)
    with destination.writing() as path:
        path.write_text(page, encoding="utf-8", errors="replace")


def figure(value: float | None, form: str = ".4f") -> str:
    return "-" if value is None or math.isnan(value) else format(value, form)
