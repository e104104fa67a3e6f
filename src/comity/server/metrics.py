"""Prometheus metrics, for one process or summed over several."""

from pathlib import Path

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
    generate_latest,
)
from prometheus_client.multiprocess import MultiProcessCollector


class Metrics:
    def __init__(self, shared_folder: Path | None = None) -> None:
        own = CollectorRegistry()
        self._requests = Counter(
            "comity_requests", "Requests answered", ["route", "status"], registry=own
        )
        self._seconds = Histogram(
            "comity_request_seconds", "Time to answer", ["route"], registry=own
        )
        self.in_progress = Gauge(
            "comity_requests_in_progress",
            "Being scored or queued",
            registry=own,
            multiprocess_mode="livesum",
        )
        if shared_folder:
            self._reported = CollectorRegistry()
            MultiProcessCollector(self._reported, str(shared_folder))  # type: ignore[no-untyped-call]
        else:
            self._reported = own
            ProcessCollector(registry=own)

    def record(self, route: str, status: int, seconds: float) -> None:
        self._requests.labels(route, status).inc()
        self._seconds.labels(route).observe(seconds)

    def report(self) -> bytes:
        return generate_latest(self._reported)
