"""A real S3 server, and a real Ray cluster of two nodes, both on loopback."""

import logging
import os
import uuid
from dataclasses import dataclass
from typing import Any

import pytest

os.environ["AWS_EC2_METADATA_DISABLED"] = "true"  # Else Amazon's client asks where it is running.


@dataclass
class Bucket:
    name: str
    port: int
    store: Any
    secret = "top/secret+key"

    def uri(self, key):
        options = f"scheme=http&region=us-east-1&endpoint_override=127.0.0.1:{self.port}"
        return f"s3://AKIAOURS:{self.secret}@{self.name}/{key}?{options}"

    def put(self, key, text):
        self.store.put_object(self.name, key, text.encode())

    def get(self, key):
        return self.store.get_object(self.name, key).value.decode()


@pytest.fixture(scope="session")
def s3_port():
    moto = pytest.importorskip("moto.server", reason="needs moto's S3 server, from the dev extra")
    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    server = moto.ThreadedMotoServer("127.0.0.1", 0, verbose=False)
    server.start()
    yield server.get_host_and_port()[1]
    server.stop()


@pytest.fixture
def bucket(s3_port):
    from moto.core import DEFAULT_ACCOUNT_ID
    from moto.s3.models import s3_backends

    store, name = s3_backends[DEFAULT_ACCOUNT_ID]["aws"], f"b{uuid.uuid4().hex}"
    store.create_bucket(name, "us-east-1")
    return Bucket(name, s3_port, store)


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    # Without this file, Ray asks cloud metadata addresses where it is running.
    home = tmp_path_factory.mktemp("home")
    (home / "ray_bootstrap_config.yaml").write_text("max_workers: 1\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HOME", str(home))
        patch.setenv("RAY_USAGE_STATS_ENABLED", "0")
        patch.setenv("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER", "0")  # Keeps Ray on loopback.
        from ray.cluster_utils import Cluster

        nodes = Cluster()
        for _ in range(2):
            nodes.add_node(
                num_cpus=1,
                include_dashboard=False,
                object_store_memory=2 * 10**8,
                node_ip_address="127.0.0.1",
            )
        yield nodes.address
        nodes.shutdown()
