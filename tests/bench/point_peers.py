"""scikit-learn's ways to cluster points without being told how many clusters there are."""

import numpy as np
from sklearn.cluster import HDBSCAN, KMeans
from sklearn.metrics import silhouette_score
from sklearn.mixture import GaussianMixture
from threadpoolctl import threadpool_limits

# The numbers of clusters that are tried.
COUNTS = [*range(2, 17), 20, 25, 30, 35, 40, 50]
SILHOUETTE_SAMPLE = 2000


@threadpool_limits.wrap(1)
def hdbscan(points: np.ndarray) -> np.ndarray:
    """Clusters hold at least 1% of the points, or 5. Noise counts as one more cluster."""
    return HDBSCAN(min_cluster_size=max(5, len(points) // 100), copy=True).fit_predict(points)


@threadpool_limits.wrap(1)
def k_means(points: np.ndarray) -> np.ndarray:
    return max(
        (KMeans(count, random_state=0).fit_predict(points) for count in COUNTS),
        key=lambda labels: silhouette_score(
            points, labels, sample_size=SILHOUETTE_SAMPLE, random_state=0
        ),
    )


@threadpool_limits.wrap(1)
def mixture(points: np.ndarray) -> np.ndarray:
    fits = (GaussianMixture(count, random_state=0).fit(points) for count in [1, *COUNTS])
    return min(fits, key=lambda fit: fit.bic(points)).predict(points)


PEERS = {"HDBSCAN": hdbscan, "k-means by silhouette": k_means, "mixture by BIC": mixture}
