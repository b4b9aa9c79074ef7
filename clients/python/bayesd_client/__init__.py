"""A Python client for bayesd.

>>> fit = Client().fit("stroop.csv", "rt ~ condition + (condition | subject)")
>>> fit.summary()
"""

from bayesd_client.client import Client
from bayesd_client.datasets import Dataset
from bayesd_client.errors import ClientError, ModelWarning, ResultWarning, ServiceError
from bayesd_client.fits import Fit
from bayesd_client.power import PowerAnalysis
from bayesd_client.results import Result
from bayesd_client.saving import Plot
from bayesd_common.errors import BayesdError

__all__ = [
    "BayesdError",
    "Client",
    "ClientError",
    "Dataset",
    "Fit",
    "ModelWarning",
    "Plot",
    "PowerAnalysis",
    "Result",
    "ResultWarning",
    "ServiceError",
]
