"""A made-up table with the columns, gaps and duplicate rows of Kaggle's Titanic table."""

import numpy as np
import pandas as pd


def passengers(rows=891):
    random = np.random.default_rng(14)
    sex, pclass = random.choice(["male", "female"], rows, p=[0.65, 0.35]), random.choice([1, 2, 3, 3], rows)
    titles = np.where(sex == "male", random.choice(["Mr", "Mr", "Master"], rows), random.choice(["Miss", "Mrs"], rows))
    return pd.DataFrame(
        {
            "PassengerId": np.arange(1, rows + 1),
            "Survived": (random.random(rows) < 0.5 * (sex == "female") + 0.45 - 0.11 * pclass).astype(int),
            "Pclass": pclass,
            "Name": [f"Madeup{number}, {title}. Person" for number, title in enumerate(titles)],
            "Sex": sex,
            "Age": np.where(random.random(rows) < 0.2, np.nan, random.gamma(5, 6, rows).round()),
            "SibSp": random.poisson(0.5, rows),
            "Parch": random.poisson(0.3, rows),
            "Ticket": [f"T {number}" for number in random.integers(0, 700, rows)],
            "Fare": (random.choice(random.gamma(2, 30, 60), rows) / pclass).round(4),
            "Cabin": np.where(random.random(rows) < 0.77, None, [f"C{number % 99}" for number in range(rows)]),
            "Embarked": np.where(np.arange(rows) % 400 == 61, None, random.choice(["S", "S", "C", "Q"], rows)),
        }
    )
