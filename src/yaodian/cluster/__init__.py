"""Run a job on a Dask cluster whose workers share a file system with the client."""

from yaodian.cluster.connection import ClusterError, connect
from yaodian.cluster.digests import describe_options
from yaodian.cluster.folder import PartsFolder
from yaodian.cluster.results import Job, Result, find_results
from yaodian.cluster.run import Run

__all__ = [
    "ClusterError",
    "Job",
    "PartsFolder",
    "Result",
    "Run",
    "connect",
    "describe_options",
    "find_results",
]
