"""Times a class for each built-in chapter beside chapter 11's. docs/performance.md holds the current figures."""

import statistics
import tempfile
from pathlib import Path

import click
from speed import grade, show
from workload import numbered, sources, write_class

from grader.resources import RUBRICS

IMPORTS = "import matplotlib.pyplot as plt\nimport matplotlib_fontja\nimport numpy as np\nimport pandas as pd\n"
FIGURE = "plt.figure(figsize=(12, 8))\n"


def typed(path: str, *names: str) -> str:
    rows = [line.split(",") for line in (RUBRICS / path).read_text("utf-8").splitlines()[1:]]
    cells = [[cell if cell[-1].isdigit() else repr(cell) for cell in row] for row in rows]
    return "\n".join(f"{name} = np.array([{', '.join(row[at] for row in cells)}])" for at, name in enumerate(names))


def lines(number: int) -> list[str]:
    steps = [
        "display(pd.DataFrame({'x': x, 'y': y}))",
        "model = LinearRegression().fit(x[:, None], y)\nprint('傾き', model.coef_[0], '切片', model.intercept_)",
        FIGURE + "plt.scatter(x, y)\nplt.plot(x, model.predict(x[:, None]))",
        "print('決定係数', model.score(x[:, None], y))",
    ]
    imports = IMPORTS + "from sklearn.linear_model import LinearRegression"
    lecture, assignment = (typed(f"chapter3/{name}.csv", "x", "y") for name in ("ice-cream", "points"))
    return numbered(number, [imports, lecture, *steps, "model.predict([[30]])", assignment, *steps])


def neighbours(number: int) -> list[str]:
    steps = [
        f"A, B, a, b = train_test_split(X, iris.target, test_size=50, random_state={number})",
        "model = KNeighborsClassifier(n_neighbors=5).fit(A, a)",
        "predicted = model.predict(B)\nprint(predicted)",
        FIGURE + "plt.scatter(A[:, 0], A[:, 1], c=a)\nprint('正解率', (predicted == b).mean())",
    ]
    imports = IMPORTS + "from sklearn.datasets import load_iris\nfrom sklearn.model_selection import train_test_split\n"
    imports += "from sklearn.neighbors import KNeighborsClassifier"
    load = "iris = load_iris()\ndisplay(pd.DataFrame(iris.data))"
    return numbered(number, [imports, load, "X = iris.data[:, :2]", *steps, "X = iris.data[:, 2:]", *steps])


def clusters(number: int) -> list[str]:
    steps = [
        "display(pd.DataFrame(X))",
        f"model = KMeans(n_clusters=3, n_init=10, random_state={number}).fit(X)",
        "print('中心', model.cluster_centers_)\nprint('inertia', model.inertia_)",
        FIGURE + "plt.scatter(*X.T, c=model.labels_)\nplt.scatter(*model.cluster_centers_.T, marker='x')",
    ]
    imports = IMPORTS + "from sklearn.cluster import KMeans\nfrom sklearn.datasets import load_iris"
    lecture = f"X = np.random.default_rng({number}).normal([21.3, 7.8], [10.1, 2.7], (1840, 2))"
    return numbered(number, [imports, lecture, *steps, "model.predict(X[:3])", "X = load_iris().data[:, :2]", *steps])


def mixtures(number: int) -> list[str]:
    steps = [
        "display(pd.Series(x).describe())",
        f"model = GaussianMixture(2, covariance_type='spherical', random_state={number}).fit(x[:, None])",
        "print('重み', model.weights_)\nprint('平均', model.means_)\nprint('標準偏差', model.covariances_ ** 0.5)",
        FIGURE + "plt.hist(x, density=True)\ngrid = np.linspace(x.min(), x.max(), 100)[:, None]\n"
        "plt.plot(grid, np.exp(model.score_samples(grid)))",
    ]
    imports = IMPORTS + "from sklearn.mixture import GaussianMixture"
    lecture = f"x = np.random.default_rng({number}).normal([167.7, 178.4], [6.6, 7.6], (1000, 2)).ravel()"
    return numbered(
        number, [imports, lecture, *steps, "model.predict([[170]])", typed("chapter13/values.csv", "x"), *steps]
    )


CHAPTERS = {
    "chapter11": sources,
    "chapter3": lines,
    "chapter10": neighbours,
    "chapter12": clusters,
    "chapter13": mixtures,
}


@click.command(help=__doc__)
@click.option("--size", default=100, show_default=True)
@click.option("--rounds", default=3, show_default=True)
def main(size: int, rounds: int) -> None:
    times: dict[str, list[float]] = {name: [] for name in CHAPTERS}
    with tempfile.TemporaryDirectory() as temporary:
        root = Path(temporary)
        for name, cells in CHAPTERS.items():
            write_class(root / name, size, cells_of=cells)
        for turn in range(rounds):
            for name, seconds in times.items():
                seconds.append(grade(root / name, "--rubric", name, out=root / f"{name}-{turn}")[0])
    for name, seconds in times.items():
        median, spread = statistics.median(seconds), ", ".join(f"{one:.1f}" for one in seconds)
        show(f"{name}, {size} notebooks", median, f"{median / statistics.median(times['chapter11']):.2f} x; {spread}")


if __name__ == "__main__":
    main()
